#pragma once

#include "tests/ui/window_fixture.h"
#include "ui/shell/run_tree.h"

namespace tourlab::ui {

/// Adds runs to the window's workspace, and selects them in its list of runs.
class RunListFixture : public WindowFixture {
 public:
  static Settings makeSerialSettings(Settings settings) {
    settings.emplace_back("threads", "1");
    return settings;
  }
  /// Trains without the window, as the command line does.
  void trainExternally(const std::string& name, const Settings& settings) const {
    TrainingControl control;
    train(RunDirectory::create(getRunPath(name), testing::makeTinyConfig(makeSerialSettings(settings)))
              .getPath(),
          control);
  }
  const QTreeWidgetItem* findRunItem(const QString& name) const {
    return findWidget<RunTree>("runs")->findRunItem(getRunPath(name.toStdString()));
  }
  void clickRun(const QString& name, bool onCheckBox = false) const {
    QTRY_VERIFY_WITH_TIMEOUT(findRunItem(name) != nullptr, kTimeoutMs);
    const auto* view = findWidget<RunTree>("runs");
    const QRect row = view->visualItemRect(findRunItem(name));
    clickAt(view->viewport(), QPoint(onCheckBox ? row.left() + 9 : row.right() - 4, row.center().y()));
  }
};

}  // namespace tourlab::ui
