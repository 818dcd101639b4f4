#include "ui/inspect/what_if.h"

#include <QMenu>

#include <set>
#include "ui/widgets/controls.h"

namespace tourlab::ui {

WhatIfController::WhatIfController(QWidget* page, Cities& cities, const InspectorState& state)
    : QObject(page),
      cities_(cities),
      state_(state),
      draw_(makeAction(this, "drawCities", tr("&Draw new"), QKeySequence::New)),
      add_(makePageAction(page, "addCities", tr("&Add cities"), Qt::Key_A)),
      clearForced_(makePageAction(page, "releaseTour", tr("Clear forced choices"), Qt::Key_Escape)) {
  add_->setCheckable(true);
  add_->setToolTip(tr("While this is on, a click on the background adds a city (A)"));
  clearForced_->setToolTip(
      tr("Clears the forced choices, and then the selected start (Esc). Click a city to force it."));
  clearForced_->setEnabled(false);
  connect(draw_, &QAction::triggered, this, [this] {
    cities_.startDrawing();
    add_->setChecked(true);
  });
  connect(clearForced_, &QAction::triggered, this, [this] {
    setForcedPrefix(forcedPrefix_.size() > 1 && forcedPrefix_.front() != 0 ? Tour{forcedPrefix_.front()}
                                                                           : Tour());
  });
  connect(&cities_, &Cities::opened, this, [this] { add_->setChecked(false); });
  connect(&cities_, &Cities::instanceChanged, this, [this] { add_->setEnabled(cities_.canEdit()); });
  const auto addCityAction = [&](const QString& name, const QString& text, Qt::Key key, auto handler) {
    cityActions_ << makePageAction(page, name, text, key);
    connect(cityActions_.back(), &QAction::triggered, this, [this, handler] {
      if (state_.highlight.city != kNoCity) handler(state_.highlight.city);
    });
  };
  addCityAction("forceCity", tr("&Force the marked city"), Qt::Key_F, [this](int city) { forceCity(city); });
  addCityAction("startAtCity", tr("&Start at the marked city"), Qt::Key_S,
                [this](int city) { startAt(city); });
  addCityAction("deleteCity", tr("&Delete the marked city"), Qt::Key_Delete,
                [this](int city) { cities_.removeCity(city); });
}

void WhatIfController::updateActions() {
  const int city = state_.highlight.city;
  cityActions_[0]->setEnabled(city != kNoCity && canForce(city));
  cityActions_[1]->setEnabled(city != kNoCity && state_.traced);
  cityActions_[2]->setEnabled(city != kNoCity && cities_.canEdit());
}

void WhatIfController::connectCanvas(TourCanvas* canvas) {
  connect(add_, &QAction::toggled, canvas,
          [canvas](bool adds) { canvas->setCursor(adds ? Qt::CrossCursor : Qt::ArrowCursor); });
  connect(canvas, &TourCanvas::cityClicked, this, &WhatIfController::onCityClicked);
  connect(canvas, &TourCanvas::backgroundClicked, this, [this](Point point) {
    emit citySelected(kNoCity);
    if (add_->isChecked()) cities_.addCity(point);
  });
  connect(canvas, &TourCanvas::cityDragged, this, [this](int city, Point to) {
    isDragging_ = true;
    cities_.moveCity(city, to, dragCount_);
  });
  connect(canvas, &TourCanvas::dragFinished, this, [this] {
    isDragging_ = false;
    ++dragCount_;
    emit dragFinished();
  });
  connect(canvas, &TourCanvas::menuRequested, this,
          [this, canvas](int city, Point point, QPoint screenPosition) {
            showMenu(canvas, city, point, screenPosition);
          });
}

bool WhatIfController::canForce(int city) const {
  return state_.step > 0 && state_.traced->findTourIndex(city) >= state_.step + (state_.isPredicting ? 0 : 1);
}

void WhatIfController::forceCity(int city) {
  if (!canForce(city)) return;
  Tour forced(state_.traced->getTour().begin(), state_.traced->getTour().begin() + state_.step);
  forced.push_back(city);
  setForcedPrefix(std::move(forced));
}

void WhatIfController::restoreForcedPrefix(const Tour& forced) {
  const std::set<int> cities(forced.begin(), forced.end());
  const bool isValid =
      cities.size() == forced.size() &&
      (cities.empty() || (*cities.begin() >= 0 && *cities.rbegin() < cities_.getInstance()->cityCount));
  if (isValid && forced != forcedPrefix_) setForcedPrefix(forced);
}

void WhatIfController::resetForcedPrefix() {
  forcedPrefix_.clear();
  isDragging_ = false;
  clearForced_->setEnabled(false);
}

void WhatIfController::setForcedPrefix(Tour forced) {
  forcedPrefix_ = std::move(forced);
  clearForced_->setEnabled(!forcedPrefix_.empty());
  emit forcedChanged();
}

void WhatIfController::startAt(int city) {
  const bool isDefault = city == 0 && !state_.traced->trace.getModel().getConfig().model.learnedStart;
  setForcedPrefix(isDefault ? Tour() : Tour{city});
}

// A click on a visited city selects the step that chose it.
void WhatIfController::onCityClicked(int city) {
  if (canForce(city)) {
    forceCity(city);
  } else if (state_.traced && !add_->isChecked() && !state_.isPredicting) {
    emit stepSelected(std::max(1, state_.traced->findTourIndex(city)));
    emit citySelected(city);
  }
}

void WhatIfController::showMenu(QWidget* canvas, int city, Point point, QPoint screenPosition) {
  auto* menu = setWidgetNames(new QMenu(canvas), "cityMenu", tr("What if"));
  menu->setAttribute(Qt::WA_DeleteOnClose);
  // The instance can change while the menu is open, which invalidates `city`.
  connect(&cities_, &Cities::instanceChanged, menu, &QMenu::close);
  const auto add = [&](const QString& text, bool enabled, auto handler) {
    menu->addAction(text, this, handler)->setEnabled(enabled);
  };
  if (city == kNoCity) {
    add(tr("&Add a city here"), cities_.canEdit(), [this, point] { cities_.addCity(point); });
  } else {
    add(tr("&Force it at this step\tF"), canForce(city), [this, city] { forceCity(city); });
    add(tr("&Start here\tS"), state_.traced != nullptr, [this, city] { startAt(city); });
    add(tr("&Delete it\tDel"), cities_.canEdit(), [this, city] { cities_.removeCity(city); });
  }
  menu->addAction(clearForced_);
  emit menuOpening(menu, canvas);
  menu->popup(screenPosition);
}

}  // namespace tourlab::ui
