#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QWidget>
#include <memory>
#include <string>
#include <vector>
#include "core/analysis/analysis_results.h"
#include "ui/inspect/inspector_view.h"
#include "ui/models/job.h"

namespace tourlab::ui {

/// A check box that disables one head, beside the head's caption as measured on the inspected instance.
class HeadSwitch : public QWidget {
  Q_OBJECT

 public:
  /// The check box is named `name`. `owner` emits its `componentToggled`.
  HeadSwitch(const QString& name, InspectorView* owner);

  /// An empty `component` disables the control. It measures the heads whenever the trace has changed.
  void showHead(const InspectorState& state, const std::string& component);
  /// Such as "local" or "disabled"; empty until it has been measured.
  QString getCaption(const InspectorState& state, const std::string& component) const;

 signals:
  void captionsChanged();

 private:
  const HeadResult* findHead(const std::string& component) const;

  QCheckBox* disable_;
  QLabel* caption_;
  std::string component_;
  std::shared_ptr<const ModelTrace> traced_;
  std::vector<HeadResult> heads_;
  Job job_;
};

}  // namespace tourlab::ui
