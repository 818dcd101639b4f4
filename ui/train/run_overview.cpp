#include "ui/train/run_overview.h"

#include <QBoxLayout>

#include "core/analysis/diagnosis.h"
#include "ui/figures/preview_scenes.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/run_colour.h"

namespace tourlab::ui {

RunOverview::RunOverview(RunLibrary& library, Cities& cities)
    : library_(library),
      cities_(cities),
      headlines_(new RunHeadlines),
      diagnosis_(
          setWidgetNames(new Banner(Banner::Severity::Warning), "diagnosis", tr("Diagnosis of the run"))),
      tours_(setWidgetNames(new TourGrid(tr("The policy's tours appear here as it learns.")), "liveTours",
                            tr("The policy's tours"))) {
  auto* toursCard = new Card("tours", tr("Validation tours"), tours_);
  tours_->setMinimumWidth(2 * metrics::kModeBarWidth);
  toursCard->setHint(tr("Double-click to inspect"));
  toursCard->watchJob(validationSetJob_);
  curves_ = new RunCurvesView(library, toursCard);
  auto* layout = setLayoutSpacing(new QVBoxLayout(this), 0, spacing::kMedium);
  layout->addWidget(headlines_);
  layout->addWidget(diagnosis_);
  layout->addWidget(curves_, 1);
  connect(tours_, &TourGrid::sceneActivated, this, &RunOverview::inspectValidationInstance);
}

void RunOverview::showSelectedRun() {
  curves_->updatePlots();
  const RunRecord* record = library_.getSelectedRecord().get();
  if (record == nullptr) {
    tours_->setScenes({});
    return;
  }
  const std::filesystem::path& path = record->directory.getPath();
  const QColor colour = getRunColour(library_, path);
  headlines_->showRun(*record, library_.isTraining(path), curves_->findBestStep(), colour);
  const ReferenceLengths* lengths = record->findReferenceLengths(record->getConfig().problem.cityCount);
  diagnosis_->setMessage(
      lengths != nullptr
          ? toQString(diagnoseRows(record->rows, record->directory.getPlan(), lengths->nearestLength))
          : QString());
  std::vector<TourScene> scenes = makePreviewScenes(*record);
  for (TourScene& scene : scenes) {
    // The gap alone, or the length while there is no reference.
    scene.caption = scene.caption.section('\n', -1).section(' ', 0, 0);
    scene.tourColour = colour;
  }
  tours_->setScenes(std::move(scenes));
}

void RunOverview::inspectValidationInstance(int index) {
  const RunRecord& record = *library_.getSelectedRecord();
  validationSetJob_.start(
      tr("Generating the validation set"),
      [preview = *record.preview](const ExecutionContext&) {
        const Config& config = preview.model.getConfig();
        return Dataset{.name = "validation set",
                       .instances = config.evaluation.usesValidation() ? generateValidationSet(config)
                                                                       : preview.instances};
      },
      [this, index, run = toQString(record.directory.getPath().string())](Dataset dataset) {
        cities_.openDataset(std::move(dataset), index);
        emit inspectionRequested({{state_key::kModel, run}, {state_key::kInstance, index}});
      });
}

std::vector<ExportableFigure> RunOverview::getFigures() const {
  const RunRecord& record = *library_.getSelectedRecord();
  const RunInput input = RunInput::fromRecord(record);
  const ReferenceLengths* lengths = record.findReferenceLengths(record.getConfig().problem.cityCount);
  const RunMetrics metrics{record.directory, input.rows,
                           lengths != nullptr ? std::optional(lengths->nearestLength) : std::nullopt};
  std::vector<FigureView> views = curves_->listFigureViews();
  views.push_back({.kind = "validation-tours", .widget = tours_, .fileStem = "tours"});
  return listPageFigures({input, CurvesInput{{metrics}}}, toQString(record.directory.getName()),
                         std::move(views));
}

}  // namespace tourlab::ui
