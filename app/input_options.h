#pragma once

#include "app/arguments.h"
#include "core/formats/dataset.h"
#include "core/neural/model.h"

/// The options that select a command's instances.
namespace tourlab::app {

/// INPUT, the generators and the options of the readers.
void addInputOptions(Arguments& command);
/// Prints the file's warnings to standard error.
Dataset loadInput(const Arguments& arguments);

void addInstanceOption(Arguments& command);
/// Keeps only the instance that --instance selects, with its `sourceIndex`.
Dataset selectInstance(const Arguments& arguments, Dataset dataset);

/// Throws InputError, naming the input, if the model rejects one of its instances.
void checkModelInput(const Model& model, const Dataset& dataset, const Arguments& arguments);

}  // namespace tourlab::app
