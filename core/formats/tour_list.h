#pragma once

#include <string_view>

#include "core/formats/tour_stops.h"

/// Tours that are plain lists of integers.
namespace tourlab {

/// Whether the text starts with an integer. White space, commas, semicolons and square brackets are
/// separators.
bool isTourList(std::string_view text);

/// Reads a list of cities from 0 or from 1, a Concorde `.sol` file (the city count, then the cities) or the
/// output of Concorde's `linkern` (two counts, then one "from to length" line for each edge).
/// `numbering` applies to a plain list; Concorde always writes indices.
Tour parseTourList(std::string_view text, const Instance& instance,
                   CityNumbering numbering = CityNumbering::NodeNumbers);

}  // namespace tourlab
