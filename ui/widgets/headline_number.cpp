#include "ui/widgets/headline_number.h"

#include <QPainter>

#include "ui/widgets/controls.h"

namespace tourlab::ui {

HeadlineNumber::HeadlineNumber(const QString& name, const QString& label) {
  setWidgetNames(this, name, label);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void HeadlineNumber::setValue(const QString& value, const QString& caption) {
  if (value == value_ && caption == caption_) return;
  value_ = value;
  caption_ = caption;
  setAccessibleDescription(value + ", " + caption);
  setToolTip(caption.isEmpty() ? QString() : makePlainToolTip(caption));
  update();
}

void HeadlineNumber::setLabel(const QString& label) {
  if (label == accessibleName()) return;
  setAccessibleName(label);
  update();
}

void HeadlineNumber::setColour(const QColor& colour) {
  if (std::exchange(colour_, colour) != colour) update();
}

QSize HeadlineNumber::sizeHint() const {
  const int textHeight = 2 * QFontMetrics(getFont(TextRole::Caption)).height() +
                         QFontMetrics(getFont(TextRole::Display)).height();
  return {2 * textHeight, textHeight + 2 * spacing::kSmall};
}

QSize HeadlineNumber::minimumSizeHint() const { return {sizeHint().height(), sizeHint().height()}; }

void HeadlineNumber::paintEvent(QPaintEvent* /*event*/) {
  const Colours colours = Colours::fromPalette(palette());
  QPainter painter(this);
  paintRoundedBox(painter, rect(), metrics::kCardRadius, colours.background, colours.grid);
  const QRect area = rect().adjusted(spacing::kMedium, spacing::kSmall, -spacing::kSmall, -spacing::kSmall);
  painter.setFont(getFont(TextRole::Caption));
  painter.setPen(colours.muted);
  const auto elide = [&](const QString& text) {
    return painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width());
  };
  painter.drawText(area, Qt::AlignTop, elide(accessibleName()));
  // A narrow card omits the caption's last clauses before it elides one.
  QString caption = caption_;
  while (elide(caption) != caption && caption.contains(" · ")) caption = caption.section(" · ", 0, -2);
  painter.drawText(area, Qt::AlignBottom, elide(caption));

  for (const TextRole role : {TextRole::Display, TextRole::Title, TextRole::Heading}) {
    painter.setFont(getFont(role));
    if (computeTabularWidth(painter.font(), value_) <= area.width()) break;
  }
  painter.setPen(value_.isEmpty()
                     ? colours.disabled
                     : (colour_.isValid() ? colours.adaptSeriesColour(colour_) : colours.foreground));
  drawTabularText(painter, area, Qt::AlignLeft, value_.isEmpty() ? QString("–") : elide(value_));
}

}  // namespace tourlab::ui
