#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QSpinBox>

#include "ui/models/cities.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

/// The top row of a page that uses the open dataset: a menu of its sources, its description, and Export.
class CitiesBar : public QWidget {
  Q_OBJECT

 public:
  /// `objectNamePrefix` starts each control's object name. `pageActions` follow Open and Generate in the
  /// menu.
  CitiesBar(Cities& cities, const SharedActions& sharedActions, const QString& objectNamePrefix,
            const QList<QAction*>& pageActions = {});

  /// Adds a control before the description.
  void addWidget(QWidget* widget, int stretch = 0);
  /// Adds a control before the Export button.
  void addTrailingWidget(QWidget* widget);
  /// For a page that has its own.
  void hideExportButton();
  /// For a page that uses the whole dataset.
  void hideInstanceChoice();

 private:
  void updateControls();

  Cities& cities_;
  QHBoxLayout* layout_;
  QToolButton* sourceButton_;
  QLabel* description_;
  QSpinBox* instanceIndexBox_;
  bool showsInstanceChoice_ = true;
};

}  // namespace tourlab::ui
