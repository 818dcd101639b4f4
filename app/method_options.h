#pragma once

#include "app/arguments.h"
#include "core/evaluation/comparison.h"
#include "core/formats/dataset.h"
#include "core/run/named_model.h"

/// The options that select solvers, models, decoding and references.
namespace tourlab::app {

/// The help text of --model.
std::string formatModelHelp();

void addMethodOptions(Arguments& command);

/// The option that disables components of every --model.
void addAblateOption(Arguments& command);
/// Returns `model` without the components of --ablate.
NamedModel applyAblateOption(const Arguments& arguments, NamedModel model);

void addToursOption(Arguments& command);
/// The methods of --tours.
std::vector<Method> loadImportedTours(const Arguments& arguments, const Dataset& dataset);

ComparisonOptions parseReferenceOption(const Arguments& arguments, ReferenceSource defaultSource);

/// Every --solver, then every --model with every --decode.
std::vector<Method> loadMethods(const Arguments& arguments);

/// Runs the comparison with a progress bar, on --threads threads, against --reference or else
/// `defaultSource`, and lists unsolved instances on standard error. Throws InputError if `methods` is empty,
/// and Cancelled on an interrupt signal.
Comparison runComparison(const Arguments& arguments, const Dataset& dataset,
                         const std::vector<Method>& methods, ReferenceSource defaultSource);

}  // namespace tourlab::app
