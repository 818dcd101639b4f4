#include "ui/models/import_choices.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QSettings>
#include <QStringList>

#include <algorithm>

namespace tourlab::ui {
namespace {

// QSettings treats a slash as a group separator, so the group is named after a hash of the path.
QString getSettingsGroup(const QString& path) {
  return "importChoices/" + hashContent(QFileInfo(path).absoluteFilePath().toStdString());
}

}  // namespace

QString hashContent(std::string_view bytes) {
  return QString::fromLatin1(
      QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex());
}

std::optional<ImportChoice> loadImportChoice(const QString& path) {
  QSettings settings;
  settings.beginGroup(getSettingsGroup(path));
  const auto systemName =
      std::ranges::find(kCoordinateSystemNames, settings.value("coordinates").toString().toStdString());
  if (systemName == kCoordinateSystemNames.end()) return std::nullopt;
  ImportChoice choice{{static_cast<CoordinateSystem>(systemName - kCoordinateSystemNames.begin())},
                      settings.value("contentHash").toString()};
  for (const QString& column : settings.value("columns").toStringList())
    choice.options.coordinateColumns.push_back(column.toStdString());
  return choice;
}

void saveImportChoice(const QString& path, const ImportChoice& choice) {
  QStringList columns;
  for (const std::string& column : choice.options.coordinateColumns)
    columns << QString::fromStdString(column);
  const std::string systemName(
      kCoordinateSystemNames[static_cast<std::size_t>(*choice.options.coordinateSystem)]);
  QSettings settings;
  settings.beginGroup(getSettingsGroup(path));
  settings.setValue("coordinates", QString::fromStdString(systemName));
  settings.setValue("columns", columns);
  settings.setValue("contentHash", choice.contentHash);
}

}  // namespace tourlab::ui
