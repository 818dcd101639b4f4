#pragma once

#include <QFontMetricsF>
#include <QString>

namespace tourlab::ui {

/// Inserts line breaks so that no line is wider than `width`, and removes no text. It breaks at spaces and
/// after the punctuation inside a name, and inside a word or a number only if that is wider than a line.
QString wrapText(const QString& text, const QFontMetricsF& metrics, double width);

/// The size of `text`, which may have several lines; zero if it is empty.
QSizeF measureText(const QString& text, const QFontMetricsF& metrics);

/// Turns off ligatures and contextual alternates, which would draw "->" as an arrow and leave "=" without a
/// character code in a PDF. Scripts that need shaping still get it.
void disableGlyphSubstitution(QFont& font);

}  // namespace tourlab::ui
