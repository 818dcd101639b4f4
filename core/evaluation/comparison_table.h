#pragma once

#include "core/evaluation/evaluation.h"
#include "core/formats/result_table.h"

namespace tourlab {

/// Each method's length, gap, paired difference and time, for print. `inputName` goes into the caption.
/// `chosenBaseline` is one of `evaluations`, or null for that of `findBaseline`.
ResultTable makeComparisonTable(std::span<const Evaluation> evaluations, const References& references,
                                std::string_view inputName, const Evaluation* chosenBaseline = nullptr);

/// One row for each method: the output of `tourlab compare`.
std::string formatComparisonCsv(std::span<const Evaluation> evaluations, const References& references,
                                const Evaluation* chosenBaseline = nullptr);

/// One row for each instance: the output of `tourlab solve`.
std::string formatSolutionsCsv(const Evaluation& evaluation, const References& references);
/// The same for several methods, under one header.
std::string formatSolutionsCsv(std::span<const Evaluation> evaluations, const References& references);

}  // namespace tourlab
