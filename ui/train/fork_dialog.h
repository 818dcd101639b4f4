#pragma once

#include <QDialog>

#include <functional>

#include "core/run/model_source.h"
#include "core/run/run_directory.h"

namespace tourlab::ui {

/// A dialog that lists the checkpoints of `run`, which may be null, `modelFiles` and the bundled models. It
/// deletes itself when it closes.
QDialog* makeForkDialog(QWidget* parent, const RunDirectory* run,
                        const std::vector<std::filesystem::path>& modelFiles,
                        const std::function<void(const ModelSource&)>& onSelected);

}  // namespace tourlab::ui
