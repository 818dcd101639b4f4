#pragma once

#include <QLabel>

#include "ui/shell/run_tree.h"
#include "ui/widgets/side_panel.h"

namespace tourlab::ui {

/// The panel of the library's runs: their tree, its filter, and the actions on the highlighted runs.
class RunList : public SidePanel {
  Q_OBJECT

 public:
  RunList(RunLibrary& library, QAction* newRunAction);

  RunTree& getTree() const { return *tree_; }
  /// The actions for the Run menu. All but the first apply to the highlighted runs.
  QList<QAction*> getRunActions() const { return QList<QAction*>{startQueue_} + actions_; }

 signals:
  /// By a double click or Enter.
  void runActivated(const std::filesystem::path& run);
  void sweepActivated(const std::filesystem::path& sweep);

 private:
  QWidget* makeOrderButton();
  void addRunActions();
  void openLabelsDialog();
  void confirmDeletion();
  void updateControls();

  RunLibrary& library_;
  RunTree* tree_;
  QLabel* emptyLabel_;
  QAction* startQueue_;
  QWidget* startQueueButton_;
  QList<QAction*> actions_;
};

}  // namespace tourlab::ui
