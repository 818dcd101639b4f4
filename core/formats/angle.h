#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tourlab {

enum class Hemisphere : std::uint8_t { North, South, East, West };

inline bool isLatitudeHemisphere(Hemisphere hemisphere) {
  return hemisphere == Hemisphere::North || hemisphere == Hemisphere::South;
}

inline bool isNegativeHemisphere(Hemisphere hemisphere) {
  return hemisphere == Hemisphere::South || hemisphere == Hemisphere::West;
}

/// Parses "N", "south" and the like, in any case.
std::optional<Hemisphere> parseHemisphere(std::string_view text);

struct Angle {
  /// With the written sign, which "-0°30'" keeps too. The hemisphere is not applied.
  double degrees = 0;
  std::optional<Hemisphere> hemisphere = {};
};

/// Parses decimal degrees, degrees and minutes, or degrees, minutes and seconds, with an optional hemisphere
/// before or after them: `-6.84`, `W6,84`, `6°50'30"W`, `6 50.5 W`, `6:50:30`, `6d50m30s`. Minutes and
/// seconds must not exceed 60, and only the last component may have a fraction. Digits are never grouped.
std::optional<Angle> parseAngle(std::string_view text);

}  // namespace tourlab
