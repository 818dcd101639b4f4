#pragma once

#include <QRegularExpression>
#include <QStringList>

namespace tourlab::ui {

/// Shortens the name of a sweep's run for a narrow list: "embedding=conv,seed=1" becomes "conv, seed=1". Only
/// a number or a boolean keeps its key. A name without settings is unchanged.
inline QString abbreviateSettings(const QString& name) {
  static const QRegularExpression kKeyOfWord(R"(^[a-z-]+=(?!true$|false$)(?=[a-z]))");
  if (!name.contains('=')) return name;
  QStringList settings = name.split(',');
  for (QString& setting : settings) setting.remove(kKeyOfWord);
  return settings.join(", ");
}

}  // namespace tourlab::ui
