#include "ui/widgets/controls.h"

#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>

#include "ui/graphics/widget_style.h"

namespace tourlab::ui {

void setPrimary(QAbstractButton* button, bool isPrimary) {
  button->setProperty(WidgetStyle::kPrimaryProperty, isPrimary);
  button->update();
}

QToolButton* makePrimaryButton(QAction* action) {
  QToolButton* button = makeActionButton(action);
  setPrimary(button);
  return button;
}

QToolButton* makeIconButton(QAction* action) {
  QToolButton* button = makeActionButton(action, Qt::ToolButtonIconOnly);
  button->setAutoRaise(true);
  return button;
}

void addMenuActions(QMenu* menu, const QList<QAction*>& actions) {
  for (QAction* action : actions) action == nullptr ? void(menu->addSeparator()) : menu->addAction(action);
}

QToolButton* makeMenuButton(const QString& objectName, const QString& text, const QList<QAction*>& actions) {
  auto* button = setWidgetNames(new QToolButton, objectName, text);
  button->setText(text);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  addMenuActions(button->menu(), actions);
  return button;
}

QLineEdit* makeSearchField(const QString& objectName, const QString& placeholder) {
  auto* field = setWidgetNames(new QLineEdit, objectName, placeholder);
  field->setPlaceholderText(placeholder);
  field->setProperty(WidgetStyle::kSearchProperty, true);
  return field;
}

QWidget* makeScrollArea(const QString& objectName, const QString& accessibleName, QWidget* content) {
  auto* area = setWidgetNames(new QScrollArea, objectName, accessibleName);
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (QWidget* surface : {area->viewport(), content}) surface->setAutoFillBackground(false);
  return area;
}

void paintFocusFrame(QPainter& painter, const QWidget& widget, const QRect& area) {
  if (!widget.hasFocus() || !widget.window()->testAttribute(Qt::WA_KeyboardFocusChange)) return;
  paintRoundedBox(painter, area, metrics::kControlRadius, Qt::transparent,
                  Colours::fromPalette(widget.palette()).blue);
}

QWidget* makeSeparator(Qt::Orientation orientation) {
  auto* line = new QWidget;
  line->setAutoFillBackground(true);
  line->setBackgroundRole(QPalette::Mid);
  orientation == Qt::Horizontal ? line->setFixedHeight(1) : line->setFixedWidth(1);
  return line;
}

}  // namespace tourlab::ui
