#pragma once

#include <QWidget>

#include <vector>

#include "ui/graphics/figure.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace tourlab::ui {

/// The fields of a figure's style. It shows only those that apply to the figure.
class FigureStyleForm : public QWidget {
  Q_OBJECT

 public:
  FigureStyleForm();

  void setFigureStyle(const Figure& figure, const FigureStyle& style);
  /// Throws InputError if a bound of a range is not a number.
  FigureStyle getFigureStyle() const;

 signals:
  void styleChanged();
  /// The user selected a size, whose width, height, font size and resolution the fields now have.
  void paperSizeSelected(tourlab::ui::PaperSize size);

 private:
  struct AxisFields {
    QLineEdit* label;
    QLineEdit* min;
    QLineEdit* max;
    QWidget* range;
  };
  struct SeriesFields {
    QWidget* row;
    QCheckBox* visible;
    QToolButton* colour;
    QLineEdit* label;
  };

  AxisFields addAxisFields(const QString& name, const QString& title);
  void addSeriesFields();
  void showSize(const FigureStyle& style);
  void showAxis(const AxisFields& fields, const std::optional<Figure::Parts::Axis>& axis,
                const FigureStyle::Axis& style);
  void showSeries(const FigureStyle& style);

  Figure figure_;
  FigureStyle initialStyle_;
  QFormLayout* form_;
  QComboBox* size_;
  QDoubleSpinBox* width_;
  QDoubleSpinBox* height_;
  QComboBox* fontFamily_;
  QDoubleSpinBox* fontSize_;
  QSpinBox* dpi_;
  QLineEdit* title_;
  QLineEdit* note_;
  AxisFields xAxis_{};
  AxisFields yAxis_{};
  QComboBox* legend_;
  QComboBox* editMarkers_;
  QWidget* seriesPanel_;
  std::vector<SeriesFields> series_;
};

}  // namespace tourlab::ui
