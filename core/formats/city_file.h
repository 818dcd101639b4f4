#pragma once

#include <string>

#include "core/problem/instance.h"

namespace tourlab {

/// A serialised instance that reads back with the same distances.
struct CityFile {
  /// `csv` for an unrounded metric; `tsp` for a TSPLIB metric, which CSV cannot store.
  std::string extension;
  std::string content;
};

/// Throws InputError unless the instance has cities and `isDefinedBy2dPoints` holds.
CityFile encodeCities(const Instance& instance);

/// Whether two coordinates per city define the instance, so that cities can be moved, added and saved.
inline bool isDefinedBy2dPoints(const Instance& instance) {
  return instance.metric != Metric::Explicit && !hasThreeCoordinates(instance.metric) &&
         instance.fixedEdges.empty();
}

}  // namespace tourlab
