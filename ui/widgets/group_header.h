#pragma once

#include <QAbstractButton>

namespace tourlab::ui {

/// The title of a collapsible group, with a summary of its values. It is checked while the group is expanded.
class GroupHeader : public QAbstractButton {
 public:
  explicit GroupHeader(const QString& title);

  void setSummary(const QString& summary);
  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace tourlab::ui
