#pragma once

#include <QLocale>
#include <QStringList>

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

/// Conversions of numbers and UTF-8 strings to the text that the window and the figures show.
namespace tourlab::ui {

inline QString toQString(std::string_view text) { return QString::fromUtf8(QByteArrayView(text)); }

/// Makes a user's text valid in XML and HTML. A tab or a carriage return becomes a space. Any other control
/// character except the line feed, a noncharacter or an unpaired surrogate becomes U+FFFD.
inline QString replaceControlCharacters(const QString& text) {
  QString result;
  for (const char32_t code : text.toUcs4()) {  // which replaces unpaired surrogates
    const bool isInvalid =
        (QChar::category(code) == QChar::Other_Control && code != '\n') || QChar::isNonCharacter(code);
    const char32_t replacement = code == '\t' || code == '\r' ? U' ' : U'\uFFFD';
    result += QStringView(QChar::fromUcs4(isInvalid ? replacement : code));
  }
  return result;
}

/// For a tooltip, which would otherwise read a user's text as HTML.
inline QString makePlainToolTip(const QString& text) {
  return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

inline QString formatCount(qint64 count) { return QLocale().toString(count); }
/// Such as "1 step" or "1,500 steps".
inline QString formatCount(qint64 count, const QString& singular, const QString& plural) {
  return formatCount(count) + ' ' + (count == 1 ? singular : plural);
}

inline QString formatLength(double length) {
  // Five significant digits, or all the digits of an integer.
  const double decimals = length == std::floor(length) ? 0 : 4 - std::floor(std::log10(std::abs(length)));
  return QLocale().toString(length, 'f', std::max(0, static_cast<int>(decimals)));
}
inline QString formatPercent(double percent, int decimals = 1) {
  return QLocale().toString(percent, 'f', decimals) + '%';
}

/// Converts user text to a valid file name without a directory.
inline QString sanitiseFileName(const QString& text) {
  constexpr int kMaxLength = 70;  // a name has at most 255 bytes
  const QString name = replaceControlCharacters(text)
                           .simplified()
                           .replace('/', '-')
                           .replace(' ', '-')
                           .remove('(')
                           .remove(')')
                           .right(kMaxLength);
  return name.startsWith('.') ? '_' + name : name;
}

inline QStringList toQStringList(std::span<const std::string_view> names) {
  QStringList texts;
  for (const std::string_view name : names) texts << toQString(name);
  return texts;
}

}  // namespace tourlab::ui
