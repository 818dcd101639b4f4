#include "core/analysis/model_analysis.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include "core/analysis/analyser.h"
#include "core/analysis/regret.h"
#include "core/run/run_directory.h"
#include "core/support/names.h"
#include "core/support/stopwatch.h"

namespace tourlab {
namespace {

struct AnalysisType {
  std::unique_ptr<Analyser> (*makeAnalyser)(const AnalyserContext&);
  int maxCities;
  std::int64_t
      maxBatchCities;  // decoding is efficient in large batches, and slower analyses report more often
};

// Heads and probes hold all pairs of cities, or every step's tokens.
constexpr auto kAnalysisTypes = std::to_array<AnalysisType>({{makeHeadAnalyser, 2000, 6400},
                                                             {makeAblationAnalyser, kMaxCities, 12'800},
                                                             {makeErrorAnalyser, kMaxRegretCities, 1600},
                                                             {makeSensitivityAnalyser, kMaxCities, 12'800},
                                                             {makeProbeAnalyser, 5000, 3200}});

std::string findSkipReason(const Method& method, std::span<const Instance> instances, std::size_t index,
                           int maxCities) {
  constexpr int kMinCities = 4;
  const Instance& instance = instances[index];
  if (std::string reason = findRejectionReason(method, instances, index); !reason.empty()) return reason;
  if (instance.points.empty() || !instance.fixedEdges.empty())
    return "an analysis needs coordinates, and no fixed edges";
  if (instance.cityCount < kMinCities || instance.cityCount > maxCities)
    return fmt::format("this analysis takes {} to {} cities", kMinCities, maxCities);
  return {};
}

// Returns the indices of the usable instances, and lists the others in `result`.
std::vector<int> selectUsableInstances(const Method& method, std::span<const Instance> instances,
                                       int maxCities, AnalysisResult& result) {
  constexpr std::size_t kMaxNamedCount = 10;
  std::vector<int> indices;
  std::map<std::string, std::vector<std::string>> labelsByReason;
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const std::string reason = findSkipReason(method, instances, i, maxCities);
    if (reason.empty()) {
      indices.push_back(static_cast<int>(i));
    } else {
      labelsByReason[reason].push_back(instances[i].formatLabel());
    }
  }
  if (indices.empty())
    throw InputError("{}: {}", result.modelName,
                     labelsByReason.empty() ? "there are no instances" : labelsByReason.begin()->first);
  for (const auto& [reason, labels] : labelsByReason) {
    result.skippedInstances.push_back(replaceControlCharacters(
        fmt::format("skipped {} ({}{}): {}", labels.size(),
                    fmt::join(std::span(labels).first(std::min(labels.size(), kMaxNamedCount)), ", "),
                    labels.size() > kMaxNamedCount ? ", …" : "", reason)));
  }
  return indices;
}

// Takes at least two of `indices`, if there are two, and then as many as fit in `maxCityCount`.
AnalysisBatch makeBatch(const Method& method, std::span<const Instance> instances,
                        std::span<const int> indices, std::int64_t maxCityCount,
                        const ExecutionContext& context) {
  AnalysisBatch batch;
  std::int64_t cityCount = 0;
  const auto* imported = std::get_if<ImportedTours>(&method);
  for (const int index : indices) {
    cityCount += instances[index].cityCount;
    if (cityCount > maxCityCount && batch.indices.size() >= 2) break;
    batch.indices.push_back(index);
    batch.instances.push_back(instances[index]);
    if (imported != nullptr) batch.tours.push_back(imported->tours[index]);
  }
  if (imported != nullptr) return batch;
  for (Solution& solution : evaluateMethod(method, batch.instances, context).solutions)
    batch.tours.push_back(std::move(solution.tour));
  return batch;
}

}  // namespace

AnalysisResult runAnalysis(AnalysisKind kind, const Method& method, std::span<const Instance> instances,
                           const AnalysisOptions& options, const ExecutionContext& context,
                           const AnalysisObserver& observer) {
  constexpr double kReportIntervalSeconds = 0.25;
  const AnalysisType& type = kAnalysisTypes[static_cast<std::size_t>(kind)];
  const auto* policy = std::get_if<PolicyMethod>(&method);
  AnalysisResult result{kind, policy != nullptr ? policy->modelName : formatMethodName(method)};
  if (policy == nullptr && kind != AnalysisKind::Errors)
    throw InputError("{}: the analysis {} needs a model; tours alone suit only errors", result.modelName,
                     getEnumName(kAnalysisNames, kind));
  const std::vector<int> indices = selectUsableInstances(method, instances, type.maxCities, result);
  const auto [smallest, largest] =
      std::ranges::minmax(indices, {}, [&](int index) { return instances[index].cityCount; });
  result.minCityCount = instances[smallest].cityCount;
  result.maxCityCount = instances[largest].cityCount;
  const std::unique_ptr<Analyser> analyser =
      type.makeAnalyser({policy != nullptr ? &policy->model : nullptr, options, instances, indices});

  std::size_t doneCount = 0;
  std::optional<Stopwatch> sinceReport;
  const auto updateResult = [&] {
    result.instanceCount = doneCount;
    analyser->writeResult(result);
  };
  const auto report = [&] {
    if (!observer || (sinceReport && sinceReport->getElapsedSeconds() < kReportIntervalSeconds)) return;
    updateResult();
    if (result.instanceCount == 0) return;
    observer(result);
    sinceReport.emplace();
  };
  const ExecutionContext batchContext{context.requestedThreadCount, context.stopToken};
  // The first batches are small, so that the first numbers come early.
  for (std::int64_t cityCount = 100; doneCount < indices.size();
       cityCount = std::min(2 * cityCount, type.maxBatchCities * std::max(1, context.getThreadCount() / 2))) {
    const AnalysisBatch batch =
        makeBatch(method, instances, std::span(indices).subspan(doneCount), cityCount, batchContext);
    analyser->addBatch(batch, batchContext);
    doneCount += batch.indices.size();
    context.reportProgress(static_cast<double>(doneCount) / static_cast<double>(indices.size()));
    report();
  }
  while (true) {
    const double fraction = analyser->refineResults(batchContext);
    if (fraction >= 1) break;
    context.reportProgress(fraction);
    report();
  }
  updateResult();
  return result;
}

AnalysisSubject AnalysisSubject::fromModel(const ModelSource& source) {
  return {[source] {
    const NamedModel loaded = source.load();
    return PolicyMethod{loaded.name, loaded.model};
  }};
}

std::vector<AnalysisSubject> AnalysisSubject::fromCheckpoints(const std::filesystem::path& runDirectory) {
  constexpr std::size_t kMaxCheckpointCount = 12;
  const RunDirectory run = RunDirectory::open(runDirectory);
  const std::vector<std::int64_t> steps = run.listCheckpointSteps();
  if (steps.size() < 2)
    throw InputError("{}: has fewer than 2 step checkpoints; train with a smaller checkpoint-steps",
                     runDirectory.string());
  const std::vector<std::int64_t> prunedSteps = selectStepsToPrune(steps, kMaxCheckpointCount);
  std::vector<AnalysisSubject> subjects;
  for (const std::int64_t step : steps) {
    if (std::ranges::count(prunedSteps, step) > 0) continue;
    subjects.push_back({[runDirectory, step, name = run.getLabel()] {
                          return PolicyMethod{name, ModelSource::fromRun(runDirectory, step).load().model};
                        },
                        step});
  }
  return subjects;
}

std::vector<AnalysisResult> runAnalyses(
    AnalysisKind kind, std::span<const AnalysisSubject> subjects, std::span<const Instance> instances,
    const AnalysisOptions& options, const ExecutionContext& context,
    const std::function<void(const std::vector<AnalysisResult>&)>& observer) {
  std::vector<AnalysisResult> results;
  for (const AnalysisSubject& subject : subjects) {
    const std::size_t index = results.size();
    results.emplace_back();
    const auto storeResult = [&](AnalysisResult result) {
      result.checkpointStep = subject.checkpointStep;
      const auto hasSameLabel = [&](const AnalysisResult& other) {
        return other.formatLabel() == result.formatLabel();
      };
      if (std::ranges::any_of(std::span(results).first(index), hasSameLabel))
        result.modelName += fmt::format(" #{}", index + 1);
      results.back() = std::move(result);
      if (observer) observer(results);
    };
    storeResult(runAnalysis(kind, subject.loadMethod(), instances, options,
                            context.makePartContext(index, subjects.size()),
                            observer ? AnalysisObserver(storeResult) : AnalysisObserver()));
  }
  return results;
}

}  // namespace tourlab
