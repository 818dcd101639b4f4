#pragma once

#include "app/arguments.h"

/// Each function adds one command's options to `program`, with a callback that runs it. A command
/// reports failure by throwing.
namespace tourlab::app {

void addTrainCommand(Arguments& program);
void addSweepCommand(Arguments& program);
void addSolveCommand(Arguments& program);
void addCompareCommand(Arguments& program);
void addTraceCommand(Arguments& program);
void addAnalyseCommand(Arguments& program);
void addImportCommand(Arguments& program);
void addFigureCommand(Arguments& program);
void addExportCommand(Arguments& program);
void addConvertCommand(Arguments& program);
void addParametersCommand(Arguments& program);

}  // namespace tourlab::app
