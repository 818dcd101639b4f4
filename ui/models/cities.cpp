#include "ui/models/cities.h"

#include <QDir>
#include <QFile>

#include <fmt/ranges.h>
#include "core/formats/city_file.h"
#include "core/formats/suite.h"
#include "core/formats/tour_file.h"
#include "core/formats/tour_set.h"
#include "core/neural/requirements.h"
#include "core/support/files.h"
#include "core/support/names.h"

namespace tourlab::ui {

class Cities::StateCommand final : public QUndoCommand {
 public:
  StateCommand(Cities& cities, const QString& description, State after, int dragId)
      : QUndoCommand(description),
        cities_(cities),
        before_(cities.state_),
        after_(std::move(after)),
        dragId_(dragId) {}

  void undo() override { cities_.setState(before_); }
  void redo() override { cities_.setState(after_); }
  int id() const override { return dragId_; }
  bool mergeWith(const QUndoCommand* later) override {
    after_ = static_cast<const StateCommand*>(later)->after_;
    return true;
  }

 private:
  Cities& cities_;
  State before_;
  State after_;
  int dragId_;
};

// With neither a dataset nor a tour, `request` needs the import dialog.
struct Cities::LoadResult {
  ImportRequest request;
  std::optional<Dataset> dataset = {};
  std::optional<ImportedTours> tour = {};
};

Cities::Cities(QObject* parent) : QObject(parent) {
  constexpr int kMaxUndoCount = 1000;
  constexpr int kDebounceMs = 150;
  undoStack_.setUndoLimit(kMaxUndoCount);
  debounceTimer_.setSingleShot(true);
  debounceTimer_.setInterval(kDebounceMs);
  connect(&debounceTimer_, &QTimer::timeout, this, [this] { findReference(Solver::Lk); });
  connect(&loadJob_, &Job::failed, this, &Cities::failed);
  connect(&solveJob_, &Job::failed, this, &Cities::failed);
  openSample("european-capitals");
}

Cities::LoadResult Cities::readInput(ImportRequest request, const std::optional<ImportChoice>& storedChoice) {
  try {
    return {request, parseDataset(*request.bytes, request.getSourceName())};
  } catch (AmbiguousCoordinatesError& error) {
    request.preview = std::move(error.preview);
  }
  request.reason = tr("The data does not state which columns are the coordinates, or what they measure.");
  if (!storedChoice) return {request};
  request.options = storedChoice->options;
  if (storedChoice->contentHash == hashContent(*request.bytes)) {
    try {
      return {request, parseDataset(*request.bytes, request.getSourceName(), storedChoice->options)};
    } catch (const InputError&) {
      // Another version stored the choice. The dialog shows the error and lets the user replace it.
      return {request};
    }
  }
  request.reason = tr("The file has changed since it was last imported. Check the metric and the columns.");
  return {request};
}

void Cities::applyLoadResult(LoadResult result) {
  if (result.tour) {
    addTour(std::move(*result.tour));
  } else if (result.dataset) {
    setDataset(std::move(*result.dataset),
               result.request.options ? std::make_shared<const ImportRequest>(result.request) : nullptr);
  } else {
    emit importRequested(result.request);
    return;
  }
  emit opened(result.request.path);
}

void Cities::openFile(const QString& path) {
  const auto load = [path, dataset = getDataset(),
                     storedChoice = loadImportChoice(path)](const ExecutionContext&) {
    const std::filesystem::path file = path.toStdString();
    ImportRequest request{path, std::make_shared<const std::string>(readFile(file))};
    const std::optional<Tour> tour = prefixErrorsWithSource(file.string(), [&]() -> std::optional<Tour> {
      const FileContent content(*request.bytes, file);
      if (!isTourOnly(content)) return std::nullopt;
      if (dataset->instances.size() > 1) throw InputError("is a tour; open its instance first");
      return parseTour(content, dataset->instances.front());
    });
    return tour ? LoadResult{.request = request, .tour = ImportedTours{file.filename().string(), {*tour}}}
                : readInput(std::move(request), storedChoice);
  };
  loadJob_.start(tr("Reading the file"), load, [this, dataset = getDataset()](LoadResult result) {
    // An edit or an undo may have replaced the instance that the tour was parsed for.
    if (!result.tour || dataset == getDataset()) applyLoadResult(std::move(result));
  });
}

void Cities::openSuite(const QStringList& paths) {
  std::vector<std::filesystem::path> files;
  for (const QString& path : paths) files.emplace_back(path.toStdString());
  loadJob_.start(
      tr("Reading the files"),
      [files](const ExecutionContext& context) { return readSuite(files, {}, context); },
      [this, paths](Dataset dataset) {
        // Each warning would replace the previous one in the message bar.
        constexpr std::size_t kMaxWarningCount = 3;
        const std::vector<std::string> warnings = std::move(dataset.warnings);
        dataset.warnings.clear();
        if (!warnings.empty()) {
          dataset.warnings = {fmt::format(
              "{}{}", fmt::join(std::span(warnings).first(std::min(warnings.size(), kMaxWarningCount)), "\n"),
              warnings.size() > kMaxWarningCount
                  ? fmt::format("\nand {} more", warnings.size() - kMaxWarningCount)
                  : "")};
        }
        setDataset(std::move(dataset));
        emit opened(paths.size() == 1 ? paths.front() : QString());
      });
}

void Cities::openTours(const QString& path) {
  const std::filesystem::path source = normalisePath(path.toStdString());
  loadJob_.start(
      tr("Reading the tours"),
      [source, dataset = getDataset()](const ExecutionContext&) {
        return ImportedTours{source.filename().string(), readTourSet(source, dataset->instances)};
      },
      [this, dataset = getDataset()](ImportedTours tours) {
        if (dataset == getDataset()) addTour(std::move(tours));
      });
}

void Cities::pasteText(const QString& text) {
  const ImportRequest request{{}, std::make_shared<const std::string>(text.toStdString())};
  loadJob_.start(
      tr("Reading the pasted cities"),
      [request](const ExecutionContext&) { return readInput(request, std::nullopt); },
      [this](LoadResult result) { applyLoadResult(std::move(result)); });
}

void Cities::importWithOptions(ImportRequest request, const ReadOptions& options) {
  request.options = options;
  const auto load = [request](const ExecutionContext&) {
    return std::pair(parseDataset(*request.bytes, request.getSourceName(), *request.options),
                     hashContent(*request.bytes));
  };
  loadJob_.start(tr("Importing the cities"), load, [this, request](std::pair<Dataset, QString> result) {
    if (!request.path.isEmpty()) saveImportChoice(request.path, {*request.options, result.second});
    applyLoadResult({request, std::move(result.first)});
  });
}

Dataset Cities::makeGeneratedDataset(const InstanceSpec& spec) {
  return {fmt::format("{}-{}-seed-{}", getEnumName(kDistributionNames, spec.distribution), spec.cityCount,
                      spec.seed),
          generateTestSet(spec)};
}

void Cities::generateDataset(const InstanceSpec& spec) {
  loadJob_.start(
      tr("Generating"), [spec](const ExecutionContext&) { return makeGeneratedDataset(spec); },
      [this](Dataset dataset) {
        setDataset(std::move(dataset));
        emit opened({});
      });
}

QStringList Cities::listSamples() { return QDir(":/samples").entryList().replaceInStrings(".csv", ""); }

Dataset Cities::readSample(const QString& name) {
  QFile file(":/samples/" + name + ".csv");
  if (!file.open(QIODevice::ReadOnly))
    throw InputError("there is no sample {}", quoteForMessage(name.toStdString()));
  return parseDataset(file.readAll().toStdString(), name.toStdString());
}

void Cities::openSample(const QString& name) {
  loadJob_.cancel();
  setDataset(readSample(name));
  emit opened({});
}

void Cities::openDataset(Dataset dataset, int instanceIndex) {
  loadJob_.cancel();
  setDataset(std::move(dataset));
  if (instanceIndex > 0) setInstanceIndex(instanceIndex);
}

void Cities::startDrawing() { openDataset({"drawing", {Instance()}}, 0); }

void Cities::setDataset(Dataset opened, std::shared_ptr<const ImportRequest> importRequest) {
  State state{std::make_shared<const Dataset>(std::move(opened))};
  state.importRequest = std::move(importRequest);
  state.projection = std::make_shared<Projection>(state.dataset->instances.front());
  if (const bool replacesUnsavedEdits = isUnsaved(); replacesUnsavedEdits || state_.hasEarlierUnsavedEdits) {
    state.hasEarlierUnsavedEdits = true;
    undoStack_.push(new StateCommand(*this, tr("open other cities"), std::move(state), -1));
    if (replacesUnsavedEdits)
      emit warned(tr("Your edited cities were not saved. Edit ▸ Undo brings them back."));
  } else {
    undoStack_.clear();
    setState(std::move(state));
  }
  for (const std::string& warning : getDataset()->warnings)
    emit warned(QString::fromStdString(getDataset()->name + ": " + warning));
}

void Cities::setInstanceIndex(int index) {
  State state = state_;
  state.instanceIndex = index;
  // An edited dataset has one instance, which keeps its projection.
  if (!state.isEdited) state.projection = std::make_shared<Projection>(getDataset()->instances[index]);
  setState(std::move(state));
}

void Cities::setState(State state) {
  const bool isOtherDataset = state.dataset != getDataset();
  state_ = std::move(state);
  reference_ = getInstance()->cityCount > 0 ? findKnownReference(*getInstance()) : std::nullopt;
  referenceTour_.clear();
  solveJob_.cancel();
  debounceTimer_.stop();
  // Edits are debounced, because a drag would otherwise start a search at every mouse move.
  if (getInstance()->cityCount > 0) state_.isEdited ? debounceTimer_.start() : findReference(Solver::Lk);
  if (isOtherDataset) {
    openedTours_.clear();
    emit datasetChanged();
  }
  emit instanceChanged();
}

bool Cities::showUnsavedEdits() {
  while (!isUnsaved() && state_.hasEarlierUnsavedEdits && undoStack_.canUndo()) undoStack_.undo();
  return isUnsaved();
}

bool Cities::canEdit() const { return isDefinedBy2dPoints(*getInstance()); }

void Cities::applyEdit(const QString& description, const std::function<void(Instance&)>& change, int dragId) {
  if (!canEdit()) return;
  Dataset edited{getDataset()->name, {*getInstance()}};
  if (getDataset()->instances.size() > 1) edited.name += fmt::format("-{}", getInstanceIndex());
  if (!state_.isEdited && getInstance()->cityCount > 0) edited.name += "-edited";
  Instance& cities = edited.instances.front();
  // The original's name and supplied tour identify reference lengths, which the edit invalidates.
  cities.name = edited.name;
  cities.sourceName = edited.name;
  cities.suppliedTour.clear();
  change(cities);
  if (std::ssize(cities.points) != cities.cityCount) cities.nodeNumbers.clear();
  cities.cityCount = static_cast<int>(cities.points.size());
  undoStack_.push(new StateCommand(
      *this, description,
      {std::make_shared<Dataset>(std::move(edited)), 0, getProjection(), true, state_.hasEarlierUnsavedEdits},
      dragId));
}

void Cities::addCity(Point point) {
  applyEdit(tr("add a city"), [&](Instance& cities) {
    cities.points.push_back(getProjection()->fromPlane(point));
    if (!cities.cityNames.empty()) cities.cityNames.push_back(std::to_string(cities.cityCount + 1));
    for (ExtraColumn& column : cities.extraColumns) column.cells.emplace_back();
  });
}

void Cities::removeCity(int city) {
  applyEdit(tr("delete a city"), [&](Instance& cities) {
    cities.points.erase(cities.points.begin() + city);
    if (!cities.cityNames.empty()) cities.cityNames.erase(cities.cityNames.begin() + city);
    for (ExtraColumn& column : cities.extraColumns) column.cells.erase(column.cells.begin() + city);
  });
}

void Cities::moveCity(int city, Point point, int dragId) {
  applyEdit(
      tr("move a city"), [&](Instance& cities) { cities.points[city] = getProjection()->fromPlane(point); },
      dragId);
}

void Cities::addTour(ImportedTours tour) {
  std::erase_if(openedTours_, [&](const ImportedTours& other) { return other.name == tour.name; });
  openedTours_.push_back(std::move(tour));
  emit tourOpened();
}

void Cities::findReference(Solver solver) {
  const double seconds = solver == Solver::Exact ? kExactTimeLimitSeconds : 0;
  const auto compute = [=, instance = getInstance()](const ExecutionContext& context) {
    return solveInstance(solver, *instance, {seconds, context.stopToken});
  };
  solveJob_.start(solver == Solver::Lk ? tr("Finding a reference tour") : tr("Proving the optimum"), compute,
                  [this, solver](Solution solution) {
                    // A solve that timed out is not reproducible, so its result is discarded.
                    if (solver == Solver::Exact && !solution.isProvenOptimal()) return;
                    if (!reference_ || !reference_->isOptimum()) reference_ = makeReference(solution);
                    const bool isOptimal = reference_->isOptimum() && solution.length == reference_->length;
                    referenceTour_ = std::move(solution.tour);
                    emit referenceChanged();
                    if (solver == Solver::Lk && !isOptimal && getInstance()->cityCount <= kMaxExactCityCount)
                      findReference(Solver::Exact);
                  });
}

}  // namespace tourlab::ui
