#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/formats/dataset.h"

namespace tourlab {

/// The vertices of a geometry in well-known text (WKT), without M values.
struct WktGeometry {
  std::optional<std::int64_t> srid = {};
  std::vector<Point> points = {};
};

/// Whether `text` starts with a WKT geometry type, after an optional "SRID=n;".
bool startsWithWktGeometry(std::string_view text);

/// Parses one POINT, MULTIPOINT, LINESTRING, POLYGON or collection of them. The vertex that closes a ring is
/// dropped. Throws InputError, naming `line`, if `text` is anything else.
WktGeometry parseWktGeometry(std::string_view text, int line);

/// LonLat if `srid` is a known geographic system, and otherwise `requested`. Throws InputError if they
/// conflict.
std::optional<CoordinateSystem> resolveWktSystem(std::optional<std::int64_t> srid,
                                                 std::optional<CoordinateSystem> requested);

/// Whether `text` consists of WKT geometries, as opposed to a table with a WKT column.
bool isWkt(std::string_view text);

/// One instance with the vertices of all geometries in `text`.
Dataset parseWkt(std::string_view text, const ReadOptions& options = {});

}  // namespace tourlab
