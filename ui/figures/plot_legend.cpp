#include "ui/figures/plot_legend.h"

#include <algorithm>
#include <span>

#include "ui/graphics/text_layout.h"

namespace tourlab::ui {
namespace {

// QCustomPlot offers a plottable's icon only to its own legend and to derived classes.
struct IconAccess : QCPAbstractPlottable {
  using QCPAbstractPlottable::drawLegendIcon;
};

double computeIconWidth(const QFont& font) { return 1.5 * QFontMetricsF(font).height(); }

}  // namespace

PlotLegend::PlotLegend(const QList<QCPAbstractPlottable*>& plottables, const QFont& font, QSizeF maxSize,
                       bool isOneColumn)
    : font_(font) {
  const QFontMetricsF metrics(font);
  const double indent = computeIconWidth(font) + spacing::kTiny;
  const auto makeEntry = [&](QCPAbstractPlottable* plottable, const QString& name) {
    const QString text = wrapText(name, metrics, maxSize.width() - indent);
    return Entry{plottable, text, {{}, measureText(text, metrics) + QSizeF(indent, 0)}};
  };
  std::vector<Entry> allEntries;
  for (QCPAbstractPlottable* plottable : plottables)
    allEntries.push_back(makeEntry(plottable, plottable->name()));
  for (qsizetype count = plottables.size(); count > 0; count = std::min(count - 1, count * 9 / 10)) {
    entries_.assign(allEntries.begin(), allEntries.begin() + count);
    if (count < plottables.size())
      entries_.push_back(makeEntry(nullptr, QObject::tr("and %1 more").arg(plottables.size() - count)));
    const auto entryCount = std::ssize(entries_);
    for (qsizetype rowCount = isOneColumn ? entryCount : 1; rowCount <= entryCount; ++rowCount) {
      arrangeEntries(rowCount);
      if (size_.width() <= maxSize.width()) break;
    }
    if (size_.height() <= maxSize.height()) break;
  }
}

void PlotLegend::arrangeEntries(qsizetype rowCount) {
  size_ = {0, 0};
  QPointF position;
  for (qsizetype i = 0; i < std::ssize(entries_); ++i) {
    if (i > 0 && i % rowCount == 0) position = {size_.width() + spacing::kMedium, 0};
    QRectF& rect = entries_[i].rect;
    rect.moveTopLeft(position);
    position = rect.bottomLeft();
    size_ = size_.expandedTo({rect.right(), rect.bottom()});
  }
}

void PlotLegend::paint(QCPPainter& painter, QPointF topLeft, const Colours& colours) const {
  const QSizeF iconSize(computeIconWidth(font_), QFontMetricsF(font_).height());
  painter.setFont(font_);
  for (const Entry& entry : entries_) {
    const QRectF rect = entry.rect.translated(topLeft);
    painter.setPen(entry.plottable ? colours.foreground : colours.muted);
    painter.drawText(rect.adjusted(iconSize.width() + spacing::kTiny, 0, 0, 0), Qt::TextDontClip, entry.text);
    if (!entry.plottable) continue;
    const QRectF icon(rect.topLeft(), iconSize);
    painter.save();
    painter.setClipRect(icon, Qt::IntersectClip);
    (entry.plottable.data()->*&IconAccess::drawLegendIcon)(&painter, icon);
    painter.restore();
  }
}

}  // namespace tourlab::ui
