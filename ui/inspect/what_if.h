#pragma once

#include <QAction>

#include "ui/inspect/inspector_view.h"
#include "ui/models/cities.h"
#include "ui/widgets/tour_canvas.h"

namespace tourlab::ui {

/// Turns clicks, drags and keys on the canvas into forced choices and edits of the cities.
class WhatIfController : public QObject {
  Q_OBJECT

 public:
  /// `state` is a reference to the page's current state.
  WhatIfController(QWidget* page, Cities& cities, const InspectorState& state);

  void connectCanvas(TourCanvas* canvas);

  /// The cities that the tour must begin with; empty for the policy's own tour from the first city.
  const Tour& getForcedPrefix() const { return forcedPrefix_; }
  /// Forces `city` at the current step, if it is still unvisited there.
  void forceCity(int city);
  /// Ignores `forced` unless it lists distinct cities of the current instance.
  void restoreForcedPrefix(const Tour& forced);
  /// Clears the forced choices without a signal, for a new instance.
  void resetForcedPrefix();

  bool isDragging() const { return isDragging_; }
  QAction* getDrawAction() const { return draw_; }
  QAction* getAddCitiesAction() const { return add_; }
  /// The actions on the marked city.
  const QList<QAction*>& getCityActions() const { return cityActions_; }
  /// Call it whenever the state changes.
  void updateActions();
  QAction* getClearForcedAction() const { return clearForced_; }

 signals:
  void forcedChanged();
  void dragFinished();
  void menuOpening(QMenu* menu, QWidget* canvas);
  void stepSelected(int step);
  void citySelected(int city);

 private:
  bool canForce(int city) const;
  void setForcedPrefix(Tour forced);
  void startAt(int city);
  void onCityClicked(int city);
  void showMenu(QWidget* canvas, int city, Point point, QPoint screenPosition);

  Cities& cities_;
  const InspectorState& state_;
  QAction* draw_;
  QAction* add_;
  QAction* clearForced_;
  QList<QAction*> cityActions_;  // force, start and delete
  Tour forcedPrefix_;
  int dragCount_ = 0;
  bool isDragging_ = false;
};

}  // namespace tourlab::ui
