#include "core/run/tensorboard_writer.h"

#include <fmt/format.h>
#include <chrono>
#include "core/formats/tensorboard.h"
#include "core/run/run_directory.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFilePrefix = "events.out.tfevents.";
constexpr const char* kDirectoryName = "tensorboard";

// The tags are the columns of metrics.csv.
std::vector<TensorBoardScalar> listScalars(const MetricsRow& row) {
  const StepResult& result = row.result;
  std::vector<TensorBoardScalar> scalars{{"train_length", result.trainLength},
                                         {"actor_loss", result.actorLoss},
                                         {"entropy", result.entropy},
                                         {"gradient_norm", result.gradientNorm}};
  if (result.criticLoss) scalars.push_back({"critic_loss", *result.criticLoss});
  if (row.validationLength) scalars.push_back({"validation_length", *row.validationLength});
  if (row.validationGap) scalars.push_back({"validation_gap_percent", *row.validationGap});
  if (row.scheduled)
    scalars.insert(scalars.end(),
                   {{"learning_rate", row.scheduled->learningRate}, {"epsilon", row.scheduled->epsilon}});
  return scalars;
}

}  // namespace

std::vector<fs::path> TensorBoardWriter::listEventFiles(const fs::path& runDirectory) {
  std::vector<fs::path> files;
  std::error_code ignoredError;
  for (const auto& entry : fs::directory_iterator(runDirectory / kDirectoryName, ignoredError)) {
    if (entry.path().filename().string().starts_with(kFilePrefix) && entry.path().extension() == ".tourlab")
      files.push_back(entry.path());
  }
  return files;
}

// A running TensorBoard reads a replacement only if it has a new, later name.
void TensorBoardWriter::startEventFile() {
  for (const fs::path& file : listEventFiles(runDirectory_)) fs::remove(file);
  createDirectories(runDirectory_ / kDirectoryName);
  const double now =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  eventFile_ = runDirectory_ / kDirectoryName / fmt::format("{}{:.6f}.tourlab", kFilePrefix, now);
  startTime_ = now - readLatestMetrics(RunDirectory::getMetricsPath(runDirectory_)).seconds;
  appendToFile(eventFile_, encodeTensorBoardHeader(startTime_));
}

void TensorBoardWriter::writeNewRows() {
  constexpr std::size_t kChunkBytes = 1 << 20;
  std::string chunk;
  forEachMetricsRow(RunDirectory::getMetricsPath(runDirectory_), cursor_, [&](const MetricsRow& row) {
    if (row.step == 1) startEventFile();
    chunk += encodeTensorBoardEvent(startTime_ + row.seconds, row.step, listScalars(row));
    if (chunk.size() >= kChunkBytes) appendToFile(eventFile_, std::exchange(chunk, {}));
  });
  if (!chunk.empty()) appendToFile(eventFile_, chunk);
}

}  // namespace tourlab
