#pragma once

#include <QScrollArea>

#include <vector>

class QBoxLayout;
class QLabel;

namespace tourlab::ui {

class Banner;
struct SweepAnalysis;

/// One conclusion for each axis of a sweep, in large type, with the best settings and any warning.
class ConclusionsView : public QScrollArea {
  Q_OBJECT

 public:
  ConclusionsView();
  void showAnalysis(const SweepAnalysis& analysis);

 signals:
  /// A click on the conclusion of the axis `key`.
  void axisSelected(const QString& key);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  class Item;

  QBoxLayout* itemLayout_;
  std::vector<Item*> items_;
  Banner* warning_;
  QLabel* bestLabel_;
};

}  // namespace tourlab::ui
