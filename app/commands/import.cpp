#include <fmt/format.h>
#include <filesystem>
#include "app/commands/commands.h"
#include "app/output_options.h"
#include "app/terminal.h"
#include "core/run/model_import.h"
#include "core/support/text.h"

namespace tourlab::app {
namespace {

void runImport(const Arguments& arguments) {
  const std::filesystem::path checkpoint = arguments.getString("INPUT");
  const std::filesystem::path output = parseOutputFile(arguments, "--out");
  ImportOptions options = readImportOptions(checkpoint);
  if (arguments.has("--heads")) options.headCount = arguments.getInteger("--heads", 0, 1, 64);
  if (arguments.has("--cities")) options.cityCount = arguments.getInteger("--cities", 0, 4, 10'000);
  options.scoreClip = arguments.getReal("--score-clip", options.scoreClip, 0, 1000);
  const ImportedModel imported = importModel(checkpoint, options, output);
  printNote(fmt::format("{}. Use it with --model {}", imported.description, quoteForShell(output.string())));
}

}  // namespace

void addImportCommand(Arguments& program) {
  Arguments& command = program.addCommand(
      "import", "Convert a PyTorch checkpoint of the attention model or of POMO; nothing in it is executed",
      runImport);
  command.addOption("INPUT", "CHECKPOINT", "A .pt file from the authors' code")
      .addOption("--out", "MODEL.safetensors", "The converted model")
      .addOption("--heads", "N", "POMO's number of heads, which its files do not record (8)")
      .addOption(
          "--cities", "N",
          "The size that it was trained on, and the default for fine-tuning (from args.json, else 100)")
      .addOption("--score-clip", "C", "The factor of its logits' tanh (from args.json, else 10)");
  addOverwriteFlag(command);
}

}  // namespace tourlab::app
