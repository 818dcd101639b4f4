#include "ui/figures/marker_labels.h"

#include <QObject>
#include <QStringList>

#include <algorithm>
#include <utility>

#include "ui/graphics/text_format.h"
#include "ui/graphics/text_layout.h"

namespace tourlab::ui {

MarkerLabels::MarkerLabels(std::vector<Marker> markers, const QFont& font, QSizeF maxSize)
    : markers_(std::move(markers)), font_(font) {
  const QFontMetricsF metrics(font);
  // The axes are laid out only once the height of the key is known, so their extent is estimated.
  const QRectF area({}, maxSize);
  const std::vector<Label> labels =
      placeLabels(area, area.adjusted(3.5 * metrics.height(), 0, -metrics.height(), 0));
  const auto isAboveLine = [](const Label& label) {
    return label.left >= 0 && label.left <= label.lineX && label.lineX <= label.left + label.width;
  };
  if (std::ranges::all_of(labels, isAboveLine)) return;
  QStringList items;
  for (const Marker& marker : markers_)
    items << QObject::tr("(%1)\u00a0After step %2: %3.")
                 .arg(QString::number(items.size() + 1), formatLength(marker.x), marker.text);
  constexpr qsizetype kMaxListedCount = 6;
  key_ = wrapText(items.join(items.size() > kMaxListedCount ? ' ' : '\n'), metrics,
                  maxSize.width() - spacing::kSmall);
  if (getKeyHeight() > maxSize.height())
    key_ = wrapText(QObject::tr("The run's edits.csv lists the edits."), metrics,
                    maxSize.width() - spacing::kSmall);
}

double MarkerLabels::getLabelHeight() const { return markers_.empty() ? 0 : QFontMetricsF(font_).height(); }

double MarkerLabels::getKeyHeight() const {
  return key_.isEmpty() ? 0 : measureText(key_, QFontMetricsF(font_)).height() + spacing::kTiny;
}

std::vector<MarkerLabels::Label> MarkerLabels::placeLabels(const QRectF& area, const QRectF& axes) const {
  const QFontMetricsF metrics(font_);
  std::vector<Label> labels;
  for (std::size_t i = 0, firstIndex = 0; i < markers_.size(); ++i) {
    const double x = axes.left() + markers_[i].fraction * axes.width();
    Label label{key_.isEmpty() ? replaceControlCharacters(markers_[i].text) : QString::number(i + 1), x};
    label.width = metrics.horizontalAdvance(label.text);
    label.left = x - label.width / 2;
    // Numbers that would touch become one range.
    if (!key_.isEmpty() && i > 0 && label.left < labels.back().left + labels.back().width + spacing::kTiny) {
      labels.back().text = QString("%1–%2").arg(firstIndex + 1).arg(i + 1);
      labels.back().width = metrics.horizontalAdvance(labels.back().text);
      continue;
    }
    firstIndex = i;
    labels.push_back(label);
  }
  const double gap = key_.isEmpty() ? spacing::kMedium : spacing::kTiny;
  double limit = area.left() + spacing::kTiny;
  for (Label& label : labels) {
    label.left = std::max(label.left, limit);
    limit = label.left + label.width + gap;
  }
  limit = area.right() - spacing::kTiny;
  for (auto i = labels.size(); i-- > 0;) {
    labels[i].left = std::min(labels[i].left, limit - labels[i].width);
    limit = labels[i].left - gap;
  }
  return labels;
}

void MarkerLabels::paint(QPainter& painter, const QRectF& area, const QRectF& axes,
                         const Colours& colours) const {
  painter.setFont(font_);
  painter.setPen(colours.foreground);
  for (const Label& label : placeLabels(area, axes)) {
    painter.drawText(QRectF(label.left, axes.top() - getLabelHeight() - spacing::kSmall + 1, label.width,
                            getLabelHeight()),
                     Qt::TextDontClip, label.text);
  }
  painter.drawText(area.adjusted(spacing::kTiny, area.height() - getKeyHeight(), 0, 0), Qt::TextDontClip,
                   key_);
}

}  // namespace tourlab::ui
