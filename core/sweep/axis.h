#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tourlab {

/// A parameter that a sweep varies, or the preset.
struct Axis {
  /// For random search. It is sampled log-uniformly if both ends are positive and at least a factor of 10
  /// apart.
  struct Range {
    double min = 0;
    double max = 0;

    bool isLogarithmic() const { return min > 0 && max >= 10 * min; }
    /// Interpolates from the minimum at fraction 0 to the maximum at fraction 1.
    double interpolate(double fraction) const;
    /// The inverse of the interpolation.
    double computeFraction(double value) const;
    bool operator==(const Range&) const = default;
  };

  std::string key;
  std::vector<std::string> values = {};  ///< normalised; empty for a range
  std::optional<Range> range = {};

  /// `values` is a list, such as "64,128", or a range, such as "1e-4..1e-2". Throws InputError, naming the
  /// key.
  static Axis parse(std::string_view key, std::string_view values);
  /// The inverse of `parse`.
  std::string formatValues() const;
  bool operator==(const Axis&) const = default;
};

/// The canonical spelling of a parameter's key, or of `preset`. Throws InputError for an unknown key.
std::string normaliseKey(std::string_view key);
/// The canonical spelling of a value of `key`. Throws InputError for an invalid value.
std::string normaliseValue(const std::string& key, std::string_view value);

}  // namespace tourlab
