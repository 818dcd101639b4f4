#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "core/evaluation/comparison.h"
#include "core/formats/result_table.h"

namespace tourlab {

/// One row for each method and instance: the file of `compare --instances-out`. An unsolved instance has
/// empty numbers and an `error`.
std::string formatInstancesCsv(const Comparison& comparison);

/// One row for each instance, with each method's gap, or its length if there are no references.
ResultTable makeInstanceTable(const Comparison& comparison, std::string_view inputName);

/// One row for each range of sizes, with each method's mean over the instances that every method solved.
ResultTable makeSizeTable(const Comparison& comparison, std::string_view inputName);

/// One line for each reason and list of unsolved instances, naming the methods that share them.
std::vector<std::string> describeUnsolvedInstances(const Comparison& comparison);

/// `inputName`, and how many of its instances the means cover, unless they cover all.
std::string describeComparedInstances(const Comparison& comparison, std::string_view inputName);

}  // namespace tourlab
