#pragma once

#include <QLabel>

#include "ui/graphics/theme.h"

namespace tourlab::ui {

/// One line of plain text that never widens its layout. An elided text is shown in full as the tooltip.
class ElidedLabel : public QLabel {
 public:
  /// The defaults give a hint line.
  explicit ElidedLabel(TextRole role = TextRole::Caption, TextTone tone = TextTone::Muted);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
};

/// Selectable, wrapped plain text on a tinted background; initially hidden.
class Banner : public QLabel {
 public:
  enum class Severity : std::uint8_t { Notice, Warning, Error };

  explicit Banner(Severity severity);

  void setSeverity(Severity severity);
  /// Shows `message`, or hides the banner if that is empty.
  void setMessage(const QString& message);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Severity severity_;
};

}  // namespace tourlab::ui
