#include "ui/widgets/page_figures.h"

#include <algorithm>

#include "ui/graphics/text_format.h"

namespace tourlab::ui {

std::vector<ExportableFigure> listPageFigures(const std::vector<FigureInput>& inputs,
                                              const QString& namePrefix, std::vector<FigureView> views) {
  for (const RegisteredFigure& registered : getRegisteredFigures()) {
    if (std::ranges::count(views, registered.kind, &FigureView::kind) == 0)
      views.push_back({registered.kind});
  }
  std::vector<ExportableFigure> figures;
  for (FigureView& view : views) {
    const RegisteredFigure& registered = getRegisteredFigure(view.kind);
    const auto input =
        std::ranges::find_if(inputs, [&](const FigureInput& each) { return registered.isAvailable(each); });
    if (!view.isOffered || (!view.liveFigure && input == inputs.end())) continue;
    const QString label = view.label.isEmpty() ? registered.label : view.label;
    const QString fileStem =
        namePrefix + '-' + (view.fileStem.isEmpty() ? toQString(view.kind) : view.fileStem);
    if (view.liveFigure) {
      view.liveFigure->name = fileStem;
      view.liveFigure->source = {view.kind, {}, view.options.values};
      if (input != inputs.end()) view.liveFigure->source.inputs = listInputDirectories(*input);
      figures.push_back({label, view.widget, std::move(view.liveFigure)});
    } else {
      figures.push_back(
          {label, view.widget, std::nullopt,
           [&registered, input = *input, options = view.options, fileStem](const ExecutionContext& context) {
             return registered.build(input, options, fileStem, context);
           }});
    }
  }
  return figures;
}

}  // namespace tourlab::ui
