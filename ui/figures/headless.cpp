#include "ui/figures/headless.h"

#include <QApplication>
#include <QLoggingCategory>

#include <array>
#include <string>

#include "ui/graphics/theme.h"

namespace tourlab::ui {

void runWithoutDisplay(const std::function<void()>& action) {
  std::array<std::string, 3> arguments{"tourlab", "-platform", "offscreen"};
  std::array<char*, 4> pointers{arguments[0].data(), arguments[1].data(), arguments[2].data(), nullptr};
  int argumentCount = arguments.size();
  // The platform theme needs a display, and its font and locale would change the figures.
  QApplication::setDesktopSettingsAware(false);
  qunsetenv("QT_QPA_PLATFORMTHEME");
  QLoggingCategory::setFilterRules("default.warning=false");  // warnings about the missing desktop session
  const QApplication application(argumentCount, pointers.data());
  QLocale::setDefault(QLocale(QLocale::English));
  applyTheme(/*dark=*/false);
  action();
}

}  // namespace tourlab::ui
