#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/error.h"

namespace tourlab {

/// The meaning and order of a file's coordinates: the values of `--coordinates`.
enum class CoordinateSystem : std::uint8_t { Plane, LatLon, LonLat };
inline constexpr auto kCoordinateSystemNames =
    std::to_array<std::string_view>({"plane", "lat-lon", "lon-lat"});

/// What the user states about a file that does not identify its own coordinates.
struct ReadOptions {
  std::optional<CoordinateSystem> coordinateSystem = {};
  /// Headings or 1-based indices, in the order of `coordinateSystem`. Empty if the file decides.
  std::vector<std::string> coordinateColumns = {};

  bool operator==(const ReadOptions&) const = default;
};

/// `ReadOptions` were given for a format that defines its coordinates.
class UnusedReadOptionsError : public InputError {
 public:
  using InputError::InputError;
};

/// The first rows of a table, for the import dialog.
struct TablePreview {
  std::vector<std::string> headings = {};  ///< one for each column; empty strings without a header
  std::vector<std::vector<std::string>> rows = {};
};

/// The file is readable only with `ReadOptions`. The message names the flags that resolve it.
class AmbiguousCoordinatesError : public InputError {
 public:
  AmbiguousCoordinatesError(std::string_view message, TablePreview tablePreview)
      : InputError("{}", message), preview(std::move(tablePreview)) {}

  TablePreview preview;
};

}  // namespace tourlab
