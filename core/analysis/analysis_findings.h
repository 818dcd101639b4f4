#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "core/analysis/analysis_results.h"

namespace tourlab {

/// One sentence that states the main result, with its 95% interval.
std::string formatFinding(const AnalysisResult& result);

/// One number for each head, component, transformation or probe target, by which models and checkpoints are
/// compared.
std::vector<Measurement> listKeyMeasurements(const AnalysisResult& result);

}  // namespace tourlab
