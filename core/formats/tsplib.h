#pragma once

#include "core/formats/dataset.h"

/// G. Reinelt's TSPLIB95 format, for symmetric instances and tours.
namespace tourlab {

/// A `.tsp` file. The instance must have a TSPLIB metric with two coordinates, and no fixed edges.
std::string encodeTsplib(const Instance& instance);

bool hasTsplibTourSection(std::string_view text);
/// Whether the text has a tour and no instance.
bool isTsplibTour(std::string_view text);
/// The first tour of a `.tour` file. Throws InputError unless it is a tour of this instance.
Tour parseTsplibTour(std::string_view text, const Instance& instance);

/// `comment` names the method that produced the tour.
std::string encodeTsplibTour(const Instance& instance, const Tour& tour, std::string_view comment);

}  // namespace tourlab
