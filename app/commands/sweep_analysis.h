#pragma once

#include <span>

#include "app/arguments.h"
#include "core/sweep/conclusions.h"
#include "core/sweep/sweep_directory.h"

/// `tourlab sweep --report` and `--score`, which read a stored sweep and train nothing.
namespace tourlab::app {

void addSweepAnalysisOptions(Arguments& command);

/// Returns false if neither --report nor --score was given.
bool runSweepAnalysis(const Arguments& arguments);

/// The value of --cores; 0 means every usable core.
int parseCoreCount(const Arguments& arguments);

/// Prints the paragraphs of `listFindings` to standard error.
void printFindings(const SweepDirectory& sweep, const SweepSchedule& schedule, const RunSet& runs,
                   std::span<const AxisConclusion> conclusions);

}  // namespace tourlab::app
