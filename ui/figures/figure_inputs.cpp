#include "ui/figures/figure_inputs.h"

#include <algorithm>

#include "core/analysis/metrics_spool.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/sweep/setting_groups.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {

RunInput RunInput::load(const std::filesystem::path& path, const ExecutionContext& context) {
  const auto [validated, rows] = validateAndSpoolRun(path, context.stopToken);
  const RunDirectory& run = validated.directory;
  const std::int64_t lastStep = readLatestMetrics(run.getMetricsFile()).step;
  if (lastStep == 0) throw InputError("{}: the run has no training step yet", path.string());
  RunInput input{run, rows, run.getPlan().getConfigAt(lastStep)};
  if (input.config.evaluation.usesValidation())
    input.referenceLengths.push_back(computeReferenceLengths(input.config, context));
  input.preview.emplace(run.loadModel(), std::nullopt);
  input.result = validated.result;
  return input;
}

RunInput RunInput::fromRecord(const RunRecord& record) {
  return {record.directory,   openMetricsFile(record.directory.getMetricsFile()),
          record.getConfig(), record.referenceLengths,
          record.preview,     record.result};
}

const ReferenceLengths* RunInput::findReferenceLengths(std::int64_t cityCount) const {
  const auto found = std::ranges::find(referenceLengths, cityCount, &ReferenceLengths::cityCount);
  return found == referenceLengths.end() ? nullptr : &*found;
}

SweepInput SweepInput::load(const std::filesystem::path& path) {
  const SweepDirectory sweep = SweepDirectory::open(path);
  return {toQString(sweep.getName()),
          SweepSlice::fromSchedule(std::make_shared<const SweepSchedule>(sweep.readScheduleWithProgress())),
          sweep};
}

SweepSlice SweepInput::selectSlice(const FigureOptions& options) const {
  SweepSlice selected{slice.schedule, {}, options.parseChoice("--outcome", kSweepMetricKeys, slice.metric)};
  const RunSet filteredRuns = prefixErrorsWithSource(
      "--only", [&] { return filterRuns(*slice.schedule, options.getText("--only")); });
  std::ranges::set_intersection(slice.runs, filteredRuns, std::back_inserter(selected.runs));
  return selected;
}

std::optional<std::size_t> SweepInput::parseGroupKey(const SweepSlice& slice, const FigureOptions& options) {
  if (!options.has("--group-by")) return selectDefaultGroupKey(*slice.schedule, slice.runs);
  if (options.getText("--group-by") == "setting") return std::nullopt;
  return prefixErrorsWithSource("--group-by",
                                [&] { return findKey(*slice.schedule, options.getText("--group-by")); });
}

FigureOption makeOutcomeOption() {
  return {"--outcome", "O", fmt::format("{} (test-gap)", fmt::join(kSweepMetricKeys, ", "))};
}

FigureOption makeOnlyOption() {
  return {.name = "--only",
          .placeholder = "KEY=A,B",
          .help = "Only a sweep's runs with these values",
          .isRepeatable = true};
}

FigureOption makeGroupByOption() {
  return {"--group-by", "KEY",
          "A series for each value of a sweep's axis, or for each setting (setting; past 16 settings, the "
          "first axis)"};
}

CurvesInput CurvesInput::load(std::span<const std::filesystem::path> paths, const ExecutionContext& context) {
  if (paths.size() == 1 && SweepDirectory::isSweep(paths.front()))
    return {{}, SweepInput::load(paths.front())};
  std::vector<std::filesystem::path> directories;
  for (const std::filesystem::path& path : paths) {
    if (!SweepDirectory::isSweep(path)) {
      directories.push_back(normalisePath(path));
      continue;
    }
    const SweepInput sweep = SweepInput::load(path);
    for (const SweepRun& run : sweep.slice.schedule->runs) {
      if (RunDirectory::isRun(sweep.directory.getRunDirectory(run)))
        directories.push_back(sweep.directory.getRunDirectory(run));
    }
  }
  if (directories.empty()) throw InputError("RUNS: expected run directories, or a sweep with a started run");
  return {openRunMetrics(directories, context)};
}

std::vector<std::filesystem::path> listInputDirectories(const FigureInput& input) {
  std::vector<std::filesystem::path> directories;
  const auto* sweep = std::get_if<SweepInput>(&input);
  if (const auto* run = std::get_if<RunInput>(&input)) directories.push_back(run->directory.getPath());
  if (const auto* curves = std::get_if<CurvesInput>(&input)) {
    for (const RunMetrics& run : curves->runs) directories.push_back(run.directory.getPath());
    if (curves->sweep) sweep = &*curves->sweep;
  }
  if (sweep != nullptr && sweep->slice.runs.size() == sweep->slice.schedule->runs.size())
    directories.push_back(sweep->directory.getPath());
  std::ranges::transform(directories, directories.begin(), normalisePath);
  return directories;
}

TraceInput TraceInput::decode(const NamedModel& model, const std::shared_ptr<const Instance>& instance,
                              const std::optional<Reference>& reference, const ExecutionContext& context) {
  if (instance->cityCount < 2)
    throw InputError("a trace needs at least 2 cities, got {}", instance->cityCount);
  return {ModelTrace::decode(model, instance, {}, context), reference, TourScene(instance)};
}

}  // namespace tourlab::ui
