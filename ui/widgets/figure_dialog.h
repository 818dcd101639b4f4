#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QTimer>

#include <map>

#include "ui/models/job.h"
#include "ui/widgets/page.h"

namespace tourlab::ui {

class Banner;
class FigureStyleForm;

/// Edits the style of a page's figures with a live preview, and signals which one to save or copy.
class FigureDialog : public QDialog {
  Q_OBJECT

 public:
  FigureDialog(std::vector<ExportableFigure> figures, std::size_t selectedIndex, QWidget* parent);

  /// Has no `paint` until the selected figure has been built.
  const Figure& getFigure() const { return figure_; }
  /// The last valid style.
  const FigureStyle& getStyle() const { return style_; }
  /// The style of a figure that has no saved one.
  static FigureStyle getDefaultStyle(const Figure& figure);
  /// As `makeFigureWriter`, and it also saves the style: beside the output, and in the figure's run or sweep.
  static FileWriter makeWriter(const Figure& figure, const FigureStyle& style, FigureFormat format);

 signals:
  void saveRequested();
  void copyRequested();

 private:
  class Preview;

  QWidget* makeButtons();
  void selectFigure();
  void showBuildError(const QString& message);
  void setFigure(Figure selected);
  void showStyle(const FigureStyle& style);
  void loadStyle(const std::filesystem::path& file);
  /// Returns whether the figure can be rendered.
  bool refresh();

  std::vector<ExportableFigure> figures_;
  std::map<int, FigureStyle> editedStyles_;  // by index, so that looking at another figure loses nothing
  QComboBox* kind_;
  FigureStyleForm* form_;
  Preview* preview_;
  QLabel* sizeLabel_;
  Banner* errorBanner_;
  QPushButton* save_ = nullptr;
  QPushButton* copy_ = nullptr;
  QPushButton* copyCommand_ = nullptr;
  QTimer debounceTimer_;
  Figure figure_;
  FigureStyle style_;
  Job buildJob_;
};

}  // namespace tourlab::ui
