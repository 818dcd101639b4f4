#pragma once

#include <string>

#include "core/problem/instance.h"

namespace tourlab {

/// The tour's cities in order, with their names, coordinates and edge lengths, as CSV. parseCityTable reads
/// the same names and coordinates back.
std::string formatTourTable(const Instance& instance, const Tour& tour);

}  // namespace tourlab
