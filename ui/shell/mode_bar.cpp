#include "ui/shell/mode_bar.h"

#include <QPainter>
#include <QStyleOption>

#include "ui/widgets/controls.h"

namespace tourlab::ui {
namespace {

class ModeButton final : public QToolButton {
 public:
  ModeButton(QAction* action, Glyph glyph, bool hasText) : glyph_(glyph), hasText_(hasText) {
    setWidgetNames(this, action->objectName() + "Button", action->iconText());
    setDefaultAction(action);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  }

  QSize sizeHint() const override {
    const int width = scalePixels(metrics::kModeBarWidth) - 2 * spacing::kTiny;
    return hasText_ ? QSize(width, scalePixels(2 * metrics::kControlHeight))
                    : QSize(width / 2, scalePixels(metrics::kControlHeight));
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QStyleOption option;
    option.initFrom(this);
    const Colours colours = Colours::fromPalette(palette());
    const bool isHovered = isEnabled() && option.state.testFlag(QStyle::State_MouseOver);
    const bool showsFocus = hasFocus() && option.state.testFlag(QStyle::State_KeyboardFocusChange);
    QPainter painter(this);
    paintRoundedBox(painter, rect(), metrics::kCardRadius,
                    makeTranslucent(colours.modeBarSelection, isChecked() ? 1 : (isHovered ? 0.5 : 0)),
                    showsFocus ? colours.modeBarText : QColor());
    const QColor colour = isChecked() || isHovered ? colours.modeBarSelectedText : colours.modeBarText;
    if (!isEnabled()) painter.setOpacity(0.3);
    QFont captionFont = getFont(TextRole::Overline);
    captionFont.setWeight(QFont::Medium);
    const int textHeight = hasText_ ? QFontMetrics(captionFont).height() + spacing::kTiny : 0;
    const int iconSize = scalePixels(hasText_ ? metrics::kLargeIconSize : metrics::kIconSize);
    const QRect icon((width() - iconSize) / 2, (height() - iconSize - textHeight) / 2, iconSize, iconSize);
    paintGlyph(painter, icon, glyph_, colour);
    if (!hasText_) return;
    painter.setFont(captionFont);
    painter.setPen(colour);
    painter.drawText(QRect(0, icon.bottom(), width(), textHeight), Qt::AlignHCenter | Qt::AlignBottom,
                     accessibleName());
  }

 private:
  Glyph glyph_;
  bool hasText_;
};

}  // namespace

ModeBar::ModeBar() : layout_(setLayoutSpacing(new QVBoxLayout(this), spacing::kTiny, spacing::kTiny)) {
  setWidgetNames(this, "modeBar", tr("Pages"));
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
  layout_->addSpacing(spacing::kTiny);
  layout_->addStretch();
}

void ModeBar::addPageButton(QAction* action, Glyph glyph) {
  layout_->insertWidget(++pageCount_, new ModeButton(action, glyph, /*hasText=*/true));
}

void ModeBar::addToolRow(const std::vector<std::pair<QAction*, Glyph>>& tools) {
  auto* row = setLayoutSpacing(new QHBoxLayout, 0, 0);
  for (const auto& [action, glyph] : tools) row->addWidget(new ModeButton(action, glyph, /*hasText=*/false));
  layout_->addLayout(row);
}

void ModeBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(rect(), Colours::fromPalette(palette()).modeBar);
}

}  // namespace tourlab::ui
