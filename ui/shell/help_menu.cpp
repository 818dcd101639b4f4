#include "ui/shell/help_menu.h"

#include <QMessageBox>
#include <array>
#include "core/support/version.h"
#include "ui/models/run_library.h"
#include "ui/shell/manual_window.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {

HelpMenu::HelpMenu(const QStackedWidget& pages, const RunLibrary& library, QWidget* window)
    : QMenu(tr("&Help"), window), manualAction_(makeAction(window, "showManual", tr("&Manual"), Qt::Key_F1)) {
  setWidgetNames(this, "helpMenu", tr("Help"));
  QAction* about = makeAction(window, "about", tr("&About TourLab"));
  addActions({manualAction_, about});
  connect(manualAction_, &QAction::triggered, this, [this, &pages] { showManual(pages.currentIndex()); });
  connect(about, &QAction::triggered, this, [window, &library] {
    QMessageBox::about(
        window, tr("About TourLab"),
        makePlainToolTip(tr("TourLab %1\nA workbench for neural solvers of the travelling salesman problem.\n"
                            "Free software under the GNU GPL, version 3 or later.\n\nRuns are saved in %2")
                             .arg(getVersion(), toQString(library.getWorkspace().string()))));
  });
}

void HelpMenu::showManual(int pageIndex) {
  // In the order of PageId.
  static constexpr std::array kTopics{"tutorial.md",       "window.md#train", "inspector.md",
                                      "window.md#compare", "sweeps.md",       "analysis.md"};
  if (manualWindow_ == nullptr) manualWindow_ = new ManualWindow(parentWidget());
  manualWindow_->show();
  manualWindow_->raise();
  manualWindow_->activateWindow();
  manualWindow_->showTopic(kTopics.at(pageIndex));
}

}  // namespace tourlab::ui
