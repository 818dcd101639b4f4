#pragma once

#include <QTabBar>

namespace tourlab::ui {

/// A choice among a few options that are all visible.
class SegmentedControl : public QTabBar {
 public:
  SegmentedControl(const QString& name, const QString& description, const QStringList& options) {
    setObjectName(name);
    setAccessibleName(description);
    setDrawBase(false);
    setUsesScrollButtons(false);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    for (const QString& option : options) addTab(option);
  }
};

}  // namespace tourlab::ui
