#pragma once

#include "core/analysis/curve_stream.h"
#include "core/run/run_validation.h"

namespace tourlab {

struct SpooledRun {
  ValidatedRun run;
  MetricsSource rows;
};

/// Validates a run as `validateRun` does, and opens its metrics for repeated reading. A long run's rows are
/// parsed only once: they are kept in binary form in an unnamed temporary file, which is open while `rows` or
/// a copy of it exists.
SpooledRun validateAndSpoolRun(const std::filesystem::path& directory, const std::stop_token& stop = {});

}  // namespace tourlab
