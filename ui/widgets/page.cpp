#include "ui/widgets/page.h"

#include "core/formats/tour_file.h"
#include "core/support/files.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

QToolButton* SharedActions::makeExportButton(const QString& objectNamePrefix) const {
  return makeMenuButton(objectNamePrefix + "Export", Page::tr("Export"),
                        {exportFigure, exportData, saveTour, nullptr, exportAll});
}

FileExport FileExport::fromCsv(const QString& label, const QString& name, Figure::CsvProducer csv) {
  return {label, name + ".csv", Page::tr("CSV table (*.csv)"),
          makeFigureWriter({.makeCsv = std::move(csv)}, {}, FigureFormat::Csv)};
}

FileExport FileExport::fromTable(const QString& label, const ResultTable& table, std::string csv) {
  return {label, toQString(table.name) + ".csv",
          Page::tr("CSV table (*.csv);;LaTeX table (*.tex);;Markdown table (*.md)"),
          [table, csv = csv.empty() ? table.toCsv() : std::move(csv)](const std::filesystem::path& path,
                                                                      const ExecutionContext&) {
            writeFileAtomically(path, table.formatByExtension(path).value_or(csv));
          }};
}

FileExport FileExport::fromTour(const QString& name, const std::shared_ptr<const Instance>& instance,
                                const Tour& tour, const std::string& method) {
  // CSV is the default for named cities, since a TSPLIB tour cannot store names.
  QStringList filters{Page::tr("TSPLIB tour (*.tour)"), Page::tr("CSV list of the stops (*.csv)")};
  if (!instance->cityNames.empty()) filters.swapItemsAt(0, 1);
  if (isGeographic(instance->metric)) filters << Page::tr("GeoJSON route (*.geojson)");
  return {Page::tr("Tour"), name + (instance->cityNames.empty() ? ".tour" : "-tour.csv"), filters.join(";;"),
          [=](const std::filesystem::path& path, const ExecutionContext&) {
            saveTour(path, *instance, tour, method);
          }};
}

}  // namespace tourlab::ui
