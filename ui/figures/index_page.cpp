#include "ui/figures/index_page.h"

#include <QRegularExpression>
#include <QUrl>

#include "core/support/files.h"
#include "core/support/version.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

std::string escapeHtml(std::string_view text) {
  return replaceControlCharacters(toQString(text)).toHtmlEscaped().toStdString();
}

std::string formatLink(const std::string& file, std::string_view text) {
  return fmt::format(R"( <a href="{}">{}</a>)", QUrl::toPercentEncoding(toQString(file)).toStdString(),
                     escapeHtml(text));
}

std::string formatFileLinks(const std::string& name, std::initializer_list<std::string_view> extensions) {
  std::string text = "<b>" + escapeHtml(name) + "</b>";
  for (const std::string_view extension : extensions)
    text += formatLink(fmt::format("{}.{}", name, extension), extension);
  return text;
}

std::string formatHtmlTable(const ResultTable& table) {
  constexpr std::size_t kMaxRowCount = 200;
  std::string text =
      fmt::format("<p>{}<br>{}</p>\n<table><tr>", formatFileLinks(table.name, {"csv", "tex", "md"}),
                  escapeHtml(table.caption));
  for (const std::string& column : table.columns) text += "<th>" + escapeHtml(column) + "</th>";
  for (const auto& row : std::span(table.rows).first(std::min(table.rows.size(), kMaxRowCount))) {
    text += "</tr>\n<tr>";
    for (const ResultCell& cell : row)
      text += fmt::format(R"(<td class="{}{}">{}</td>)", cell.number ? "number" : "",
                          cell.isWinner ? " winner" : "", escapeHtml(cell.toString()));
  }
  return text + "</tr></table>\n" +
         (table.rows.size() > kMaxRowCount ? "<p>The linked files have all rows.</p>\n" : "");
}

}  // namespace

std::string formatIndexPage(const Bundle& bundle, std::span<const std::string> figureNames) {
  std::string page = fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{0}</title>
<style>
body {{ font: 15px/1.45 sans-serif; color: #1d2329; background: white; max-width: 70em; margin: 2em auto; padding: 0 1em }}
pre {{ background: #f1f3f5; padding: .7em; white-space: pre-wrap }}
figure {{ display: inline-block; width: 32em; max-width: 100%; margin: 0 2em 2em 0; vertical-align: top }}
img {{ width: 100% }} table {{ border-collapse: collapse; margin-bottom: 2em }}
td, th {{ padding: .1em .7em; border-bottom: 1px solid #e6e9ed; text-align: left }}
.number {{ text-align: right }} .winner {{ font-weight: bold }}
</style></head><body>
<h1>{0}</h1>
)",
                                 escapeHtml(bundle.title));
  for (const std::string& remark : bundle.remarks) page += "<p>" + escapeHtml(remark) + "</p>\n";
  page += fmt::format(
      "<p>Exported by TourLab {}. This command reproduces the results:</p>\n<pre>{}</pre>\n<p>Data:",
      getVersion(), escapeHtml(bundle.command));
  for (const auto& [name, content] : bundle.files) page += formatLink(name, name);
  page += "</p>\n<h2>Figures</h2>\n";
  for (const std::string& name : figureNames) {
    page += fmt::format(R"(<figure><figcaption>{}</figcaption><img src="{}.png" alt="{}"></figure>)"
                        "\n",
                        formatFileLinks(name, {"pdf", "svg", "png", "csv"}), name, name);
  }
  page += "<h2>Tables</h2>\n";
  for (const ResultTable& table : bundle.tables) page += formatHtmlTable(table);
  return page + "</body></html>\n";
}

std::vector<std::string> listExportedFiles(const std::filesystem::path& directory) {
  const std::filesystem::path path = directory / kIndexPageName;
  if (!std::filesystem::is_regular_file(path)) return {};
  const QString page = toQString(readFile(path));
  if (!page.contains("<p>Exported by TourLab ")) return {};
  // Only links in the positions that formatIndexPage uses count, since a user may have added others.
  static const QRegularExpression linkListPattern(
      R"re((?:<p>Data:|<(?:p|figcaption)><b>[^<]*</b>)((?: <a href="[^"]*">[^<]*</a>)+))re");
  static const QRegularExpression linkPattern(R"re(href="([^"]*)")re");
  std::vector<std::string> names;
  for (const QRegularExpressionMatch& linkList : linkListPattern.globalMatch(page)) {
    const QString links = linkList.captured(1);
    for (const QRegularExpressionMatch& link : linkPattern.globalMatch(links))
      names.push_back(QUrl::fromPercentEncoding(link.captured(1).toUtf8()).toStdString());
  }
  return names;
}

}  // namespace tourlab::ui
