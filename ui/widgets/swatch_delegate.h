#pragma once

#include <QStyledItemDelegate>
#include <QTreeView>

namespace tourlab::ui {

/// Paints the rows of a tree of runs or methods. The first column has a dot in the item's colour, which is
/// also its check box if it has one. Right-aligned columns have tabular digits.
class SwatchDelegate : public QStyledItemDelegate {
 public:
  static constexpr int kColourRole = Qt::UserRole + 1;    ///< a colour of the light theme
  static constexpr int kDetailRole = Qt::UserRole + 2;    ///< a second line of text
  static constexpr int kProgressRole = Qt::UserRole + 3;  ///< from 0 to 1; a bar after the second line
  static constexpr int kHeadingRole = Qt::UserRole + 4;   ///< true for the heading of a group
  static constexpr int kFirstUnusedRole = Qt::UserRole + 5;

  /// Installs itself in `view`, and removes the view's frame.
  explicit SwatchDelegate(QTreeView* view);

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace tourlab::ui
