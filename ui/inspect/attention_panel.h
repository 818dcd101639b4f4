#pragma once

#include <QAction>
#include <QStackedWidget>

#include <vector>

#include "ui/inspect/encoder_view.h"
#include "ui/inspect/step_map_view.h"
#include "ui/widgets/segmented_control.h"

namespace tourlab::ui {

/// The card with the views of the attention, one at a time. It offers only those that are available, and
/// returns to the user's choice when that becomes available again.
class AttentionPanel : public InspectorView {
  Q_OBJECT

 public:
  AttentionPanel();

  /// The page connects and updates these like its other views.
  std::vector<InspectorView*> getViews() const;
  EncoderView& getEncoderView() const { return *encoder_; }
  StepMapView& getStepMapView() const { return *stepMap_; }
  /// Checked while the heat maps' cities are in the order of the tour.
  QAction* getTourOrderAction() const { return tourOrder_; }
  /// One for each view, which selects it.
  QList<QAction*> getTabActions() const;

  QString getRequestedTabName() const { return tabBar_->tabText(requestedTab_); }
  void requestTabByName(const QString& name);
  void requestTab(int index);

 protected:
  void refresh() override;

 private:
  struct Tab {
    InspectorView* view;
    QAction* action;
    QString hint;
  };

  void addTab(InspectorView* view, const QString& name, const QString& hint);

  SegmentedControl* tabBar_;
  QStackedWidget* stack_;
  StepMapView* stepMap_;
  EncoderView* encoder_;
  QAction* tourOrder_;
  QCheckBox* tourOrderBox_;
  std::vector<Tab> tabs_;
  int requestedTab_ = 0;
};

}  // namespace tourlab::ui
