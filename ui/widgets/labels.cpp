#include "ui/widgets/labels.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <array>

#include "ui/graphics/text_format.h"

namespace tourlab::ui {

ElidedLabel::ElidedLabel(TextRole role, TextTone tone) {
  setTextFormat(Qt::PlainText);
  setTextStyle(this, role, tone);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

QSize ElidedLabel::sizeHint() const {
  return {fontMetrics().horizontalAdvance(text().simplified()) + 2, fontMetrics().height()};
}

QSize ElidedLabel::minimumSizeHint() const { return {0, fontMetrics().height()}; }

bool ElidedLabel::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || sizeHint().width() <= width()) return QLabel::event(event);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), makePlainToolTip(text()), this);
  return true;
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).drawText(
      contentsRect(), static_cast<int>(alignment()),
      fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width()));
}

Banner::Banner(Severity severity) : severity_(severity) {
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  setContentsMargins(spacing::kMedium, spacing::kSmall, spacing::kMedium, spacing::kSmall);
  hide();
}

void Banner::setSeverity(Severity severity) {
  severity_ = severity;
  update();
}

void Banner::setMessage(const QString& message) {
  setText(message);
  setVisible(!message.isEmpty());
}

void Banner::paintEvent(QPaintEvent* event) {
  {
    const Colours colours = Colours::fromPalette(palette());
    const QColor colour =
        std::array{colours.blue, colours.warning, colours.error}.at(static_cast<std::size_t>(severity_));
    QPainter painter(this);
    paintRoundedBox(painter, rect(), metrics::kControlRadius, makeTranslucent(colour, 0.12),
                    makeTranslucent(colour, 0.45));
  }
  QLabel::paintEvent(event);
}

}  // namespace tourlab::ui
