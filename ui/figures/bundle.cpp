#include "ui/figures/bundle.h"

#include "core/support/staging_directory.h"
#include "ui/figures/index_page.h"

namespace tourlab::ui {
namespace {

struct RenderedEntry {
  RenderedFigure rendered;
  int dpi;
  ContentSource csv;
};

}  // namespace

FileWriter Bundle::makeWriter(const std::function<FigureStyle(const Figure&)>& getStyle) const {
  std::vector<std::string> names;
  std::vector<RenderedEntry> entries;
  for (const FigureFactory& makeFigure : figures) {
    const Figure figure = makeFigure();
    const FigureStyle style = getStyle(figure);
    names.push_back(figure.name.toStdString());
    entries.push_back({renderFigure(figure, style), style.dpi, figure.makeCsv});
  }
  return [bundle = *this, names, entries = std::move(entries)](const std::filesystem::path& path,
                                                               const ExecutionContext& context) {
    const StagingDirectory staging(path);
    const ExecutionContext fileContext{1, context.stopToken};
    const auto writeString = [&](const std::string& name, std::string content) {
      staging.write(name, ContentSource::fromString(std::move(content)), fileContext);
    };
    forEachInParallel(entries.size(), context, [&](std::size_t i) {
      const auto& [rendered, dpi, csv] = entries[i];
      for (const FigureFormat format : {FigureFormat::Pdf, FigureFormat::Svg, FigureFormat::Png}) {
        writeString(fmt::format("{}.{}", names[i], getEnumName(kFigureFormatNames, format)),
                    encodeFigure(rendered, format, dpi));
      }
      staging.write(names[i] + ".csv", csv, fileContext);
    });
    for (const ResultTable& table : bundle.tables) {
      writeString(table.name + ".csv", table.toCsv());
      writeString(table.name + ".tex", table.toLatex());
      writeString(table.name + ".md", table.toMarkdown());
    }
    for (const auto& [name, content] : bundle.files)
      staging.write(name, content, {context.requestedThreadCount, context.stopToken});
    writeString(kIndexPageName, formatIndexPage(bundle, names));
    staging.commit(listExportedFiles(path), kIndexPageName);
  };
}

}  // namespace tourlab::ui
