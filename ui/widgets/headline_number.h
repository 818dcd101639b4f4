#pragma once

#include <QWidget>

namespace tourlab::ui {

/// A card with a label, one value in large type, and a caption.
class HeadlineNumber : public QWidget {
  Q_OBJECT

 public:
  HeadlineNumber(const QString& name, const QString& label);

  /// An empty `value` is shown as a dash.
  void setValue(const QString& value, const QString& caption = {});
  void setLabel(const QString& label);
  /// The colour of the value, as for `Colours::adaptSeriesColour`; an invalid one selects the text colour.
  void setColour(const QColor& colour);
  const QString& getValue() const { return value_; }
  const QString& getCaption() const { return caption_; }

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QString value_;
  QString caption_;
  QColor colour_;
};

}  // namespace tourlab::ui
