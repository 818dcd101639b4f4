#include "ui/shell/window_session.h"

#include <QScreen>
#include <QSettings>
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

constexpr const char* kGeometryKey = "geometry";
constexpr const char* kPageKey = "session/page";
constexpr const char* kStatesKey = "session/states";
constexpr const char* kWorkspaceOfSessionKey = "session/workspace";

}  // namespace

void WindowSession::saveState() const {
  QVariantMap states;
  for (const Page* page : pages->findChildren<Page*>(Qt::FindDirectChildrenOnly))
    states[page->objectName()] = page->saveState();
  QSettings settings;
  settings.setValue(kGeometryKey, window->saveGeometry());
  settings.setValue(kWorkspaceOfSessionKey, toQString(workspace.string()));
  settings.setValue(kPageKey, pages->currentWidget()->objectName());
  settings.setValue(kStatesKey, states);
  for (const QAction* action : panelActions) settings.setValue(action->objectName(), action->isChecked());
}

PageId WindowSession::restoreState() const {
  const QSettings settings;
  // The margin is for the window's frame.
  const QSize maxSize = window->screen()->availableSize() - QSize(0, spacing::kHuge);
  window->resize(QSize(metrics::kDefaultWindowWidth, metrics::kDefaultWindowHeight).boundedTo(maxSize));
  window->restoreGeometry(settings.value(kGeometryKey).toByteArray());
  for (QAction* action : panelActions)
    action->setChecked(settings.value(action->objectName(), true).toBool());
  PageId currentPage = PageId::Start;
  if (settings.value(kWorkspaceOfSessionKey).toString().toStdString() != workspace) return currentPage;
  const QVariantMap states = settings.value(kStatesKey).toMap();
  for (int i = 0; i < pages->count(); ++i) {
    auto* page = static_cast<Page*>(pages->widget(i));
    page->restoreState(states[page->objectName()].toMap());
    if (settings.value(kPageKey).toString() == page->objectName()) currentPage = static_cast<PageId>(i);
  }
  return currentPage;
}

}  // namespace tourlab::ui
