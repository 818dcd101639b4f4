#include "ui/inspect/step_player.h"

#include <algorithm>
#include <cmath>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

namespace tourlab::ui {
namespace {

constexpr int kNormalSpeedIndex = 2;

}  // namespace

StepPlayer::StepPlayer(QWidget* page, QAbstractSlider* slider)
    : QObject(page),
      slider_(slider),
      speed_(makeComboBox("playSpeed", tr("Playing speed (+ and -)"), {"¼×", "½×", "1×", "2×", "4×", "8×"})) {
  speed_->setCurrentIndex(kNormalSpeedIndex);
  speed_->setFocusPolicy(Qt::TabFocus);
  const auto addAction = [&](const QString& name, const QString& text, Qt::Key key, auto handler,
                             const QIcon& icon = {}) {
    menuActions_ << makePageAction(page, name, text, key, icon);
    menuActions_.back()->setIconVisibleInMenu(false);
    connect(menuActions_.back(), &QAction::triggered, this, handler);
    return menuActions_.back();
  };
  const auto makeMover = [this](QAbstractSlider::SliderAction move) {
    return [this, move] { slider_->triggerAction(move); };
  };
  const auto makeSpeedChanger = [this](int change) {
    return [this, change] {
      speed_->setCurrentIndex(std::clamp(speed_->currentIndex() + change, 0, speed_->count() - 1));
    };
  };
  play_ = addAction(
      "playSteps", tr("&Play or pause"), Qt::Key_P, [this] { setPlaying(!timer_.isActive()); },
      makeIcon(Glyph::Play));
  addAction("playFaster", tr("Faster"), Qt::Key_Plus, makeSpeedChanger(1));
  addAction("playSlower", tr("Slower"), Qt::Key_Minus, makeSpeedChanger(-1));
  menuActions_ << nullptr;
  buttonActions_ = {addAction("firstStep", tr("First step"), Qt::Key_Home,
                              makeMover(QAbstractSlider::SliderToMinimum), makeIcon(Glyph::First)),
                    addAction("previousStep", tr("Previous step"), Qt::Key_Left,
                              makeMover(QAbstractSlider::SliderSingleStepSub), makeIcon(Glyph::Previous)),
                    addAction("nextStep", tr("&Next step"), Qt::Key_Right,
                              makeMover(QAbstractSlider::SliderSingleStepAdd), makeIcon(Glyph::Next)),
                    addAction("lastStep", tr("Whole tour"), Qt::Key_End,
                              makeMover(QAbstractSlider::SliderToMaximum), makeIcon(Glyph::Last))};
  addAction("skipBack", tr("Skip back"), Qt::Key_PageUp, makeMover(QAbstractSlider::SliderPageStepSub));
  addAction("skipForward", tr("Skip forward"), Qt::Key_PageDown,
            makeMover(QAbstractSlider::SliderPageStepAdd));

  connect(speed_, &QComboBox::currentIndexChanged, this, [this] { setPlaying(timer_.isActive()); });
  connect(&timer_, &QTimer::timeout, this, [this] {
    slider_->setValue(slider_->value() + std::max(1, qRound(timer_.interval() / getMillisecondsPerStep())));
  });
  connect(slider_, &QAbstractSlider::valueChanged, this, [this] {
    if (isAtEnd()) setPlaying(false);
  });
}

double StepPlayer::getMillisecondsPerStep() const {
  constexpr double kMillisecondsPerTour = 15'000;
  constexpr double kMinMs = 32;
  constexpr double kMaxMs = 600;
  return std::ldexp(std::clamp(kMillisecondsPerTour / slider_->maximum(), kMinMs, kMaxMs),
                    kNormalSpeedIndex - speed_->currentIndex());
}

void StepPlayer::setPlaying(bool isPlaying) {
  // At speeds above this frame rate, one tick advances several steps.
  constexpr int kMinTickMs = 32;
  if (isPlaying && isAtEnd()) slider_->setValue(1);
  isPlaying && !isAtEnd() ? timer_.start(std::max(kMinTickMs, qRound(getMillisecondsPerStep())))
                          : timer_.stop();
  play_->setIcon(makeIcon(timer_.isActive() ? Glyph::Pause : Glyph::Play));
}

}  // namespace tourlab::ui
