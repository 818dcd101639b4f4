#pragma once

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include "ui/graphics/text_format.h"
#include "ui/graphics/theme.h"
#include "ui/widgets/labels.h"

/// Widget factories that give every control an object name and an accessible name.
namespace tourlab::ui {

template <class Widget>
Widget* setWidgetNames(Widget* widget, const QString& objectName, const QString& accessibleName) {
  widget->setObjectName(objectName);
  widget->setAccessibleName(accessibleName);
  return widget;
}

/// A label that never interprets its text as HTML.
inline QLabel* makePlainLabel(const QString& objectName, const QString& accessibleName) {
  auto* label = setWidgetNames(new QLabel, objectName, accessibleName);
  label->setTextFormat(Qt::PlainText);
  return label;
}

/// A plain label with a fixed text.
inline QLabel* makeTextLabel(const QString& text, TextRole role, TextTone tone = TextTone::Normal) {
  QLabel* label = makePlainLabel({}, text);
  label->setText(text);
  setTextStyle(label, role, tone);
  return label;
}

/// A label with warning colours, initially hidden.
inline QLabel* makeWarningLabel(const QString& objectName, const QString& accessibleName) {
  return setWidgetNames(new Banner(Banner::Severity::Warning), objectName, accessibleName);
}

inline QCheckBox* makeCheckBox(const QString& objectName, const QString& text, const QString& toolTip) {
  auto* box = setWidgetNames(new QCheckBox(text), objectName, text);
  box->setToolTip(toolTip);
  return box;
}

inline QComboBox* makeComboBox(const QString& objectName, const QString& accessibleName,
                               const QStringList& items = {}) {
  auto* box = setWidgetNames(new QComboBox, objectName, accessibleName);
  box->setToolTip(accessibleName);
  box->addItems(items);
  return box;
}

inline QSpinBox* makeSpinBox(const QString& objectName, const QString& accessibleName, int minimum,
                             int maximum, int value) {
  auto* box = setWidgetNames(new QSpinBox, objectName, accessibleName);
  box->setRange(minimum, maximum);
  box->setValue(value);
  return box;
}

inline QAction* makeAction(QObject* parent, const QString& objectName, const QString& text,
                           const QKeySequence& shortcut = {}, const QIcon& icon = {}) {
  auto* action = new QAction(icon, text, parent);
  action->setObjectName(objectName);
  action->setShortcut(shortcut);
  if (!shortcut.isEmpty())
    action->setToolTip(action->iconText() + " (" + shortcut.toString(QKeySequence::NativeText) + ")");
  return action;
}

/// An action whose shortcut works only while the focus is inside `page`.
inline QAction* makePageAction(QWidget* page, const QString& objectName, const QString& text,
                               const QKeySequence& shortcut, const QIcon& icon = {}) {
  QAction* action = makeAction(page, objectName, text, shortcut, icon);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  page->addAction(action);
  return action;
}

/// The button's object name is the action's with the suffix "Button".
inline QToolButton* makeActionButton(QAction* action,
                                     Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon) {
  auto* button = setWidgetNames(new QToolButton, action->objectName() + "Button", action->iconText());
  button->setDefaultAction(action);
  button->setToolButtonStyle(action->icon().isNull() ? Qt::ToolButtonTextOnly : style);
  return button;
}

/// Fills the button with the accent colour. A page has one primary button at a time.
void setPrimary(QAbstractButton* button, bool isPrimary = true);
QToolButton* makePrimaryButton(QAction* action);
/// A button without a frame that shows only the action's icon.
QToolButton* makeIconButton(QAction* action);
/// A null pointer in `actions` adds a separator.
void addMenuActions(QMenu* menu, const QList<QAction*>& actions);
/// A button that opens a menu of `actions`, as `addMenuActions` adds them.
QToolButton* makeMenuButton(const QString& objectName, const QString& text, const QList<QAction*>& actions);
QLineEdit* makeSearchField(const QString& objectName, const QString& placeholder);
/// Scrolls `content` vertically, without a frame or a background.
QWidget* makeScrollArea(const QString& objectName, const QString& accessibleName, QWidget* content);
/// Outlines `area` if `widget` has the keyboard focus.
void paintFocusFrame(QPainter& painter, const QWidget& widget, const QRect& area);
/// A hairline; `orientation` is that of the line.
QWidget* makeSeparator(Qt::Orientation orientation);
/// Sets the same margin on all four sides, and the spacing. Both come from `spacing`.
template <class Layout>
Layout* setLayoutSpacing(Layout* layout, int margin, int itemSpacing) {
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->setSpacing(itemSpacing);
  return layout;
}

}  // namespace tourlab::ui
