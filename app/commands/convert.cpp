#include "app/commands/commands.h"
#include "app/input_options.h"
#include "app/output_options.h"
#include "core/formats/numpy.h"
#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab::app {
namespace {

void runConvert(const Arguments& arguments) {
  const std::filesystem::path path = parseOutputFile(arguments, "--out");
  if (path.extension() != ".npz") throw InputError("{}: --out must end in .npz", path.string());
  const Dataset dataset = loadInput(arguments);
  const auto dataLoss = arguments.has("--coordinates-only") ? NpzDataLoss::Accept : NpzDataLoss::Reject;
  writeFileAtomically(path, encodeNpz(dataset.instances, dataLoss));
}

}  // namespace

void addConvertCommand(Arguments& program) {
  Arguments& command = program.addCommand(
      "convert", "Save a file's or a generator's instances as a NumPy test set", runConvert);
  addInputOptions(command);
  command.addOption("--out", "FILE.npz", "The output file; its array is named locs")
      .addFlag("--coordinates-only",
               "Discard a TSPLIB metric and any fixed edges, so that the set has exact Euclidean lengths");
  addOverwriteFlag(command);
}

}  // namespace tourlab::app
