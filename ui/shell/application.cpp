#include "ui/shell/application.h"

#include <QApplication>
#include <QSettings>
#include <QStandardPaths>

#include "core/support/error.h"
#include "ui/shell/file_menu.h"
#include "ui/shell/main_window.h"

namespace tourlab::ui {

void runApplication(const std::string& file, const std::string& workspace, const std::stop_token& stop) {
  if (!file.empty() && !std::filesystem::exists(file))
    throw InputError("{}: is not a file, directory or command; see --help", file);
  // Without a platform, QApplication aborts the process.
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                          qEnvironmentVariableIsEmpty)) {
    throw std::runtime_error(
        "there is no display for the window; see --help for the commands that need none");
  }
  std::string name = "tourlab";
  int argumentCount = 1;
  std::array<char*, 2> arguments{name.data(), nullptr};
  const QApplication application(argumentCount, arguments.data());
  QApplication::setOrganizationName("tourlab");
  QApplication::setApplicationName("tourlab");
  QApplication::setDesktopFileName("tourlab");

  const std::filesystem::path dataDirectory =
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString();
  const QString defaultWorkspace =
      QSettings().value(kWorkspaceKey, QString::fromStdString(dataDirectory / "tourlab" / "runs")).toString();
  MainWindow window(workspace.empty() ? defaultWorkspace.toStdString() : workspace);
  window.show();
  window.openPath(QString::fromStdString(file));
  // A signal must not wait for a confirmation dialog, so this bypasses closeEvent. The window's destructor
  // saves the run.
  const std::stop_callback onStop(
      stop, [] { QMetaObject::invokeMethod(qApp, [] { QApplication::exit(); }, Qt::QueuedConnection); });
  QApplication::exec();
}

}  // namespace tourlab::ui
