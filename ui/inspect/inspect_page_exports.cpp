#include <algorithm>
#include <filesystem>
#include "core/analysis/trace_arrays.h"
#include "core/analysis/trace_table.h"
#include "core/support/files.h"
#include "ui/graphics/text_format.h"
#include "ui/inspect/canvas_panel.h"
#include "ui/inspect/inspect_page.h"
#include "ui/inspect/reconstruction_view.h"
#include "ui/widgets/model_picker.h"

namespace tourlab::ui {

QString InspectPage::getExportName() const {
  return toQString(cities_.getDataset()->name + "-" + state_.traced->modelName);
}

std::vector<ExportableFigure> InspectPage::getFigures() {
  const ModelTrace& traced = *state_.traced;
  const TourCanvas& canvas = *canvasPanel_->getCanvases().front();
  std::vector<FigureInput> inputs;
  if (traced.instance->cityCount > 1) {
    const RunDirectory* run = mainPicker_->findRun();
    inputs.emplace_back(TraceInput{state_.traced, state_.reference, state_.cities,
                                   run != nullptr ? std::optional(*run) : std::nullopt,
                                   canvas.getScene().labelled, canvas.getViewport()});
  }
  std::vector<FigureView> figureViews = canvasPanel_->listFigureViews();
  for (InspectorView* view : views_) {
    if (view != canvasPanel_ && view->isVisible())
      std::ranges::move(view->listFigureViews(), std::back_inserter(figureViews));
  }
  if (traced.instance->cityCount > EncoderView::getMaxCityCount(traced.trace.getModel().getConfig()))
    figureViews.push_back({.kind = "encoder-map", .isOffered = false});
  std::vector<ExportableFigure> figures = listPageFigures(inputs, getExportName(), std::move(figureViews));
  if (state_.showsReconstruction())
    figures.insert(figures.begin() + 1, reconstructionView_->makeFigure(getExportName()));
  return figures;
}

std::vector<FileExport> InspectPage::getTableExports() const {
  const auto makeExport = [this](const QString& label, const QString& suffix, TraceTable table) {
    return FileExport::fromCsv(label, getExportName() + suffix,
                               [traced = state_.traced, table](const ExecutionContext& context) {
                                 return formatTraceCsv(traced->trace, context, table);
                               });
  };
  std::vector<FileExport> exports{
      makeExport(tr("A table of all the attention"), "-attention", TraceTable::Cities)};
  if (state_.attention->tokens)
    exports.push_back(
        makeExport(tr("A table of the attention to each token"), "-tokens", TraceTable::Tokens));
  exports.push_back(
      {tr("The trace as NumPy arrays"), getExportName() + "-trace.npz", tr("NumPy archive (*.npz)"),
       [traced = state_.traced](const std::filesystem::path& path, const ExecutionContext& context) {
         writeFileAtomically(path, encodeTraceArrays(traced->trace, *traced->instance, context));
       }});
  return exports;
}

FileExport InspectPage::getTourExport() const {
  return FileExport::fromTour(getExportName(), state_.traced->instance, state_.getShownTour(),
                              state_.traced->modelName + ' ' + state_.describeDecoding());
}

}  // namespace tourlab::ui
