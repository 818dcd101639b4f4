#pragma once

#include <QWidget>
#include <optional>
#include <string>
#include "ui/figures/network_diagram.h"
#include "ui/widgets/card.h"
#include "ui/widgets/page.h"
#include "ui/widgets/result_table_view.h"

namespace tourlab::ui {

/// The network's diagram, and the tensors of its selected block.
class NetworkView : public QWidget {
  Q_OBJECT

 public:
  NetworkView();

  /// `record` gives the norms, and may be null. `hasModel` says whether there are weights to inspect.
  void showNetwork(const Config& config, const UpdateRecord* record, bool hasModel);
  const NetworkDiagram& getDiagram() const { return diagram_; }
  QRectF getBlockRect(std::size_t index) const;
  ExportableFigure makeFigure(const QString& title) const {
    return {tr("Network diagram"), canvas_, diagram_.makeFigure(title)};
  }

 signals:
  void parameterRequested(const std::string& key);
  /// `state` is for the inspector, and lacks the model.
  void inspectionRequested(const tourlab::ui::PageState& state);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void selectBlock(int index);
  void inspectSelectedBlock();
  /// Returns whether `key` has a function in the diagram.
  bool handleKey(int key);

  std::optional<Config> config_;
  NetworkDiagram diagram_;
  int selectedIndex_ = 0;
  QWidget* canvas_;
  ResultTableView* tensors_;
  Card* diagramCard_;
  Card* tensorsCard_;
  QAction* inspect_;
};

}  // namespace tourlab::ui
