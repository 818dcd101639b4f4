#pragma once

#include <vector>
#include "app/arguments.h"
#include "core/analysis/model_analysis.h"
#include "core/formats/dataset.h"

namespace tourlab::app {

/// Runs ANALYSIS on every --model, or on their --checkpoints, and on every --tours, with a progress bar. It
/// prints each result's finding to standard error.
std::vector<AnalysisResult> runAnalyses(const Arguments& arguments, const Dataset& dataset);

/// ANALYSIS, the input, the models and their options.
void addAnalysisOptions(Arguments& command);

}  // namespace tourlab::app
