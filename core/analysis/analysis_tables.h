#pragma once

#include <span>
#include <string>
#include <string_view>
#include "core/analysis/analysis_results.h"
#include "core/formats/result_table.h"

namespace tourlab {

// `results` are of one kind, and not empty.

/// The output of `tourlab analyse`. With several results, the last columns are `model` and `checkpoint_step`.
std::string formatAnalysisCsv(std::span<const AnalysisResult> results);

/// The results for print. Errors are summarised by ranges of progress, density and probability.
ResultTable makeAnalysisTable(std::span<const AnalysisResult> results, std::string_view inputName);

}  // namespace tourlab
