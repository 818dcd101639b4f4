#include "ui/models/run_catalogue.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

#include "core/analysis/run_differences.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab::ui {
namespace {

using Path = std::filesystem::path;

// A fork stores only its origin's label: a run's, or "directory/checkpoint".
void findParent(const std::vector<RunSummary>& runs, std::size_t forkIndex,
                RunCatalogue::Relations& relations) {
  static const QRegularExpression pattern(R"(^(.+)/(?:step-(\d+)|(best)|(last)|[^/]+?)(?: \(taught\))?$)");
  const std::string& origin = runs[forkIndex].directory->getLabels().forkedFrom;
  if (origin.empty()) return;
  const QRegularExpressionMatch match = pattern.match(QString::fromStdString(origin));
  const std::string directoryName = match.captured(1).toStdString();
  // Only an older run can be the parent, which also excludes cycles.
  for (std::size_t i = forkIndex + 1; i < runs.size(); ++i) {
    const bool isBestModel = runs[i].getLabel() == origin;
    if (!runs[i].directory || (!isBestModel && runs[i].path.filename() != directoryName)) continue;
    relations.parentIndex = i;
    const std::optional<RunResult>& result = runs[i].result;
    if (!match.captured(2).isEmpty()) relations.parentStep = match.captured(2).toLongLong();
    if (result && (isBestModel || !match.captured(3).isEmpty())) relations.parentStep = result->bestStep;
    if (result && !match.captured(4).isEmpty()) relations.parentStep = result->steps;
    return;
  }
}

void findRelations(RunCatalogue& catalogue) {
  catalogue.relations.resize(catalogue.runs.size());
  std::map<std::optional<std::size_t>, std::vector<std::size_t>> runsBySweep;
  for (std::size_t i = 0; i < catalogue.runs.size(); ++i) {
    RunCatalogue::Relations& relations = catalogue.relations[i];
    relations.seedGroup = i;
    const auto sweep =
        std::ranges::find(catalogue.sweeps, catalogue.runs[i].path.parent_path().parent_path());
    if (sweep != catalogue.sweeps.end()) relations.sweepIndex = sweep - catalogue.sweeps.begin();
    if (!catalogue.runs[i].directory) continue;
    findParent(catalogue.runs, i, relations);
    if (!relations.parentIndex) runsBySweep[relations.sweepIndex].push_back(i);
  }
  for (const auto& [sweepIndex, runIndices] : runsBySweep) {
    std::vector<RunDirectory> directories;
    for (const std::size_t i : runIndices) directories.push_back(*catalogue.runs[i].directory);
    for (const std::vector<std::size_t>& group : groupBySeed(directories)) {
      for (const std::size_t member : group)
        catalogue.relations[runIndices[member]].seedGroup = runIndices[group.back()];
    }
  }
}

}  // namespace

std::vector<Path> listSweeps(const Path& workspace) {
  std::vector<Path> sweeps;
  std::error_code ignoredError;
  for (const auto& entry : std::filesystem::directory_iterator(workspace, ignoredError)) {
    if (SweepDirectory::isSweep(entry.path())) sweeps.push_back(entry.path());
  }
  std::ranges::sort(sweeps);
  return sweeps;
}

std::shared_ptr<const RunCatalogue> RunCatalogue::read(const Path& workspace,
                                                       const std::set<Path>& expandedSweeps,
                                                       const std::set<Path>& externalRuns,
                                                       const std::shared_ptr<const RunCatalogue>& previous) {
  std::set<Path> paths;
  for (Path& run : listRuns(workspace)) paths.insert(std::move(run));
  for (const Path& sweep : expandedSweeps) {
    for (Path& run : listRuns(sweep / SweepDirectory::kRunsDirectory)) paths.insert(std::move(run));
  }
  std::ranges::copy_if(externalRuns, std::inserter(paths, paths.end()), &RunDirectory::isRun);

  auto catalogue = std::make_shared<RunCatalogue>();
  catalogue->runs = summariseRuns(std::vector(paths.begin(), paths.end()), previous->runs);
  catalogue->sweeps = listSweeps(workspace);
  const auto isUnchanged = [](const RunSummary& a, const RunSummary& b) {
    return a.revision == b.revision && a.path == b.path;
  };
  if (catalogue->sweeps == previous->sweeps &&
      std::ranges::equal(catalogue->runs, previous->runs, isUnchanged))
    return previous;
  findRelations(*catalogue);
  return catalogue;
}

}  // namespace tourlab::ui
