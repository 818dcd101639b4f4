#include "ui/graphics/text_layout.h"

#include <QRegularExpression>
#include <QStringList>
#include <QTextBoundaryFinder>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

QStringList splitIntoGraphemes(const QString& word) {
  QStringList graphemes;
  QTextBoundaryFinder finder(QTextBoundaryFinder::Grapheme, word);
  for (qsizetype start = 0; finder.toNextBoundary() > 0; start = finder.position())
    graphemes << word.mid(start, finder.position() - start);
  return graphemes;
}

}  // namespace

void disableGlyphSubstitution(QFont& font) {
  font.setStyleStrategy(QFont::StyleStrategy(font.styleStrategy() | QFont::PreferNoShaping));
}

QString wrapText(const QString& text, const QFontMetricsF& metrics, double width) {
  static const QRegularExpression breakPattern(R"((?<= )|(?<=[-,/_=])(?=\p{L}))");
  const auto fits = [&](const QString& line) { return metrics.horizontalAdvance(line.trimmed()) <= width; };
  QStringList lines;
  for (const QString& paragraph : replaceControlCharacters(text).split('\n')) {
    if (fits(paragraph)) {
      lines << paragraph;
      continue;
    }
    QString line;
    for (const QString& word : paragraph.split(breakPattern, Qt::SkipEmptyParts)) {
      for (const QString& part : fits(word) ? QStringList{word} : splitIntoGraphemes(word)) {
        if (!line.isEmpty() && !fits(line + part)) lines << std::exchange(line, {}).trimmed();
        line += part;
      }
    }
    lines << line.trimmed();
  }
  return lines.join('\n');
}

QSizeF measureText(const QString& text, const QFontMetricsF& metrics) {
  QSizeF size(0, 0);
  if (text.isEmpty()) return size;
  for (const QString& line : text.split('\n'))
    size = {std::max(size.width(), metrics.horizontalAdvance(line)),
            size.height() + std::ceil(metrics.lineSpacing())};
  return size;
}

}  // namespace tourlab::ui
