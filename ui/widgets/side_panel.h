#pragma once

#include <QWidget>

#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// A full-height panel at the side of a page.
class SidePanel : public QWidget {
 public:
  SidePanel() {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
  }

  QSize sizeHint() const override { return {scalePixels(metrics::kPanelWidth), 0}; }
  QSize minimumSizeHint() const override {
    return QWidget::minimumSizeHint().expandedTo({scalePixels(metrics::kMinPanelWidth), 0});
  }
};

}  // namespace tourlab::ui
