#include "ui/shell/view_actions.h"

#include <QApplication>
#include <QScreen>
#include <QSettings>

#include <algorithm>
#include <array>

#include "ui/widgets/card.h"
#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

constexpr const char* kDarkKey = "dark";
constexpr const char* kScaleKey = "interfaceScale";
constexpr std::array kScales{0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5};

// The largest scale at which the window fits its screen. The first enlargement is always allowed.
double computeMaxScale(const QWidget& window) {
  const QSizeF screenSize = window.screen()->availableSize();
  return std::max(1.1, std::min(screenSize.width() / metrics::kMinWindowWidth,
                                screenSize.height() / metrics::kMinWindowHeight));
}

}  // namespace

ViewActions::ViewActions(QWidget* window)
    : QObject(window),
      window_(window),
      maximiseView_(makeAction(this, "maximiseView", tr("&Maximise the view"), Qt::CTRL | Qt::Key_M)),
      restoreView_(makeAction(this, "restoreView", tr("Rest&ore the view"), Qt::Key_Escape)),
      fullScreen_(makeAction(this, "fullScreen", tr("F&ull screen"), Qt::Key_F11)),
      present_(makeAction(this, "present", tr("Presen&tation mode"), Qt::Key_F12)),
      zoomIn_(makeAction(this, "enlargeInterface", tr("&Larger interface"))),
      zoomOut_(makeAction(this, "shrinkInterface", tr("Small&er interface"), Qt::CTRL | Qt::Key_Minus)),
      resetZoom_(makeAction(this, "resetInterfaceScale", tr("&Normal size"))),
      darkTheme_(makeAction(this, "darkTheme", tr("&Dark theme"), Qt::CTRL | Qt::SHIFT | Qt::Key_D)) {
  applyTheme(QSettings().value(kDarkKey, isDark(window->palette())).toBool());
  setInterfaceScale(
      std::clamp(QSettings().value(kScaleKey, 1).toDouble(), kScales.front(), computeMaxScale(*window)));
  zoomIn_->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
  restoreView_->setEnabled(false);
  fullScreen_->setCheckable(true);
  present_->setCheckable(true);
  darkTheme_->setCheckable(true);
  darkTheme_->setChecked(isDark(QApplication::palette()));
  window_->installEventFilter(this);
  restoreView_->installEventFilter(this);

  connect(maximiseView_, &QAction::triggered, this, &ViewActions::toggleMaximisedView);
  connect(restoreView_, &QAction::triggered, this, &ViewActions::restoreViews);
  connect(fullScreen_, &QAction::triggered, this,
          [this] { window_->setWindowState(window_->windowState() ^ Qt::WindowFullScreen); });
  connect(present_, &QAction::toggled, this, &ViewActions::setPresenting);
  connect(zoomIn_, &QAction::triggered, this, [this] { changeScale(1); });
  connect(zoomOut_, &QAction::triggered, this, [this] { changeScale(-1); });
  connect(resetZoom_, &QAction::triggered, this, [this] { changeScale(0); });
  connect(darkTheme_, &QAction::toggled, this, [](bool isEnabled) {
    QSettings().setValue(kDarkKey, isEnabled);
    applyTheme(isEnabled);
  });
}

QList<QAction*> ViewActions::getMenuActions() const {
  return {maximiseView_, restoreView_, fullScreen_, present_,  nullptr,
          zoomIn_,       zoomOut_,     resetZoom_,  darkTheme_};
}

// A `stepCount` of 0 resets the scale.
void ViewActions::changeScale(int stepCount) {
  const auto index = std::ranges::lower_bound(kScales, getInterfaceScale()) - kScales.begin() + stepCount;
  const double scale =
      stepCount == 0 ? 1 : kScales.at(std::clamp<std::ptrdiff_t>(index, 0, std::ssize(kScales) - 1));
  if (stepCount > 0 && scale > computeMaxScale(*window_)) {
    emit noticeRaised(tr("A larger interface would not fit this screen."));
    return;
  }
  setInterfaceScale(scale);
  if (!isPresenting()) QSettings().setValue(kScaleKey, scale);
  emit noticeRaised(tr("Interface scale %1").arg(formatPercent(100 * scale, 0)));
}

void ViewActions::setPresenting(bool isPresenting) {
  constexpr double kPresentationScale = 1.5;
  constexpr double kPresentationLineScale = 1.8;
  if (isPresenting) {
    scaleBeforePresenting_ = getInterfaceScale();
    stateBeforePresenting_ = window_->windowState();
  }
  setLineScale(isPresenting ? kPresentationLineScale : 1);
  setInterfaceScale(std::max(scaleBeforePresenting_,
                             isPresenting ? std::min(kPresentationScale, computeMaxScale(*window_)) : 0));
  emit presentingChanged(isPresenting);
  window_->setWindowState(isPresenting ? stateBeforePresenting_ | Qt::WindowFullScreen
                                       : stateBeforePresenting_);
  window_->update();
}

// It selects the view under the pointer, else the one with the focus, else the largest.
void ViewActions::toggleMaximisedView() {
  if (hasMaximisedView()) {
    restoreViews();
    return;
  }
  QList<Card*> cards = window_->findChildren<Card*>();
  cards.removeIf([](const Card* card) { return !card->isVisible(); });
  const auto preferred = std::ranges::max_element(cards, {}, [](const Card* card) {
    return std::tuple(card->underMouse(), card->isAncestorOf(QApplication::focusWidget()),
                      card->width() * card->height());
  });
  if (preferred != cards.end()) (*preferred)->setViewMaximised(true);
}

void ViewActions::restoreViews() {
  if (!hasMaximisedView()) return;
  for (Card* card : window_->findChildren<Card*>()) card->setViewMaximised(false);
}

void ViewActions::updateMaximisedView() {
  restoreView_->setEnabled(std::ranges::any_of(window_->findChildren<Card*>(), &Card::isViewMaximised));
  emit maximisedViewChanged();
}

bool ViewActions::eventFilter(QObject* /*watched*/, QEvent* event) {
  // A page may also use Esc, and an action ignores a shortcut that is ambiguous.
  if (event->type() == QEvent::Shortcut) {
    restoreViews();
    return true;
  }
  if (event->type() == QEvent::WindowStateChange) fullScreen_->setChecked(window_->isFullScreen());
  if (event->type() == QEvent::Show) {
    for (const Card* card : window_->findChildren<Card*>())
      connect(card, &Card::viewMaximisedChanged, this, &ViewActions::updateMaximisedView,
              Qt::UniqueConnection);
  }
  return false;
}

}  // namespace tourlab::ui
