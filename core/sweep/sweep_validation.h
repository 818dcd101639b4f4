#pragma once

#include <cstdint>

#include "core/support/parallel.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab {

enum class ValidationPurpose : std::uint8_t {
  Read,
  /// Also verifies that unfinished runs can resume. For scores without settings or a run directory, it solves
  /// the validation set, which training needs anyway, and compares the reference length.
  Train,
};

/// Throws InputError, naming the file and the remedy, unless the spec, the runs and the scores belong
/// together. It changes nothing in the sweep directory.
void validateSweep(const SweepDirectory& sweep, ValidationPurpose purpose,
                   const ExecutionContext& context = {});

/// Throws InputError unless all runs have the same hash of `train-data`, and likewise of the other path
/// parameters. For `ValidationPurpose::Train`, the files must still have those hashes.
void validateSweepData(const SweepDirectory& sweep, const SweepSchedule& schedule, ValidationPurpose purpose);

/// The checks of `ValidationPurpose::Read` for one run of `schedule`.
void validateSweepRun(const SweepDirectory& sweep, const SweepSchedule& schedule, const SweepRun& run);

}  // namespace tourlab
