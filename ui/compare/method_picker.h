#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QTreeWidget>

#include <map>

#include "ui/compare/comparison_plan.h"
#include "ui/models/cities.h"
#include "ui/models/run_library.h"
#include "ui/widgets/page.h"
#include "ui/widgets/side_panel.h"

namespace tourlab::ui {

/// A check list of the runs, the bundled models, the imported results and the solvers, with their settings.
class MethodPicker : public SidePanel {
  Q_OBJECT

 public:
  MethodPicker(RunLibrary& library, const Cities& cities, const QList<QAction*>& importActions);

  /// The checked methods and their settings, for a saved view. Only methods that are listed are restored.
  void saveState(PageState& state) const;
  void restoreState(const PageState& state);

  ComparisonPlan getPlan() const;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  enum Group : std::uint8_t { Runs, Bundled, Imported, Solvers, Untrained, GroupCount };
  struct Entry {
    QString key;  // unique in its group
    QString name;
    QString toolTip;
    bool isChecked;
    MethodOrigin origin;
  };

  QWidget* makeSettings();
  bool isChecked(Group group, const QString& key, bool defaultValue) const;
  std::vector<Entry> listEntries(Group group) const;
  void updateTree();
  void storeCheckState(const QTreeWidgetItem* item);

  RunLibrary& library_;
  const Cities& cities_;
  QTreeWidget* methods_;
  std::map<std::pair<Group, QString>, bool> checkStates_;  // the user's choices
  bool isUpdating_ = false;
  QComboBox* decode_;
  QDoubleSpinBox* epsilon_;
  QDoubleSpinBox* samples_;
  QDoubleSpinBox* temperature_;
  QDoubleSpinBox* beamWidth_;
  QDoubleSpinBox* iterationCount_;
  QCheckBox* augment_;
  QCheckBox* localSearch_;
  QDoubleSpinBox* timeLimit_;
  QComboBox* reference_;
};

}  // namespace tourlab::ui
