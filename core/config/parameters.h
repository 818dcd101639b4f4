#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/config.h"
#include "core/support/names.h"

namespace tourlab {

/// Determines which checkpoints are compatible with a parameter's value.
enum class ParameterRole : std::uint8_t {
  Architecture,  ///< defines the policy's tensors and their meaning, so a fork must keep it
  Experiment,    ///< affects training or evaluation; a fork may change it
  Stopping,      ///< decides when the run ends; a resumed run may have been extended
  Runtime,       ///< decides how the run executes; a resumed run may have moved to another machine
};

/// One parameter of a run. The form, the flags, the config file and the reference page are all generated from
/// the table of these.
struct Parameter {
  enum class Type : std::uint8_t { Integer, Real, Flag, Choice, Path };

  /// Accesses a field of Config as a number: a flag is 0 or 1, and a choice is its index. A path has
  /// `getSource` instead: `get` returns 0 for it, and `set` does nothing.
  struct Field {
    Type type;
    double minValue;
    double maxValue;
    EnumNames choices;
    double (*get)(const Config&);
    void (*set)(Config&, double);
    bool isLive = false;
    const DataSource& (*getSource)(const Config&) = nullptr;
    void (*setSource)(Config&, const DataSource&) = nullptr;
    /// Whether a path's instances are scaled and subsampled to `cities`, rather than solved whole.
    bool isSubsampled = false;
  };

  std::string_view heading;  ///< the heading that it is listed under; for display only
  ParameterRole role;
  std::string_view key;
  std::string_view label;
  Field field;
  std::string_view help;
  /// Whether the value has any effect, given the other parameters.
  bool (*isApplicable)(const Config&) = [](const Config&) { return true; };

  /// Whether it may be edited during a run.
  bool isLive() const { return field.isLive; }
  bool isArchitecture() const { return role == ParameterRole::Architecture; }
  bool isPath() const { return field.type == Type::Path; }
  bool hasSameValue(const Config& a, const Config& b) const {
    return isPath() ? field.getSource(a).path == field.getSource(b).path : field.get(a) == field.get(b);
  }
  /// Whether a checkpoint with a different value must come from a different run.
  bool identifiesRun() const { return isArchitecture() || role == ParameterRole::Experiment; }

  /// Formats the value so that `parseValue` restores it exactly.
  std::string formatValue(const Config& config) const;
  /// Parses `text` into the field. Throws InputError, naming the key, if it is not an allowed value.
  void parseValue(Config& config, std::string_view text) const;
  /// Formats the allowed values, such as "1 to 64".
  std::string formatRange() const;
};

/// Follows a path parameter's key in the key that stores the hash of its data.
inline constexpr std::string_view kHashKeySuffix = "-hash";

std::span<const Parameter> listParameters();

/// Accepts any letter case, and underscores for hyphens. Throws InputError if there is no such key.
const Parameter& findParameter(std::string_view key);

/// Returns the parameters whose values differ and that apply to at least one of the two configs.
std::vector<const Parameter*> findDifferences(const Config& a, const Config& b);

/// Throws InputError, starting with the key to change, if a value is out of range or conflicts with another.
void checkConfig(const Config& config);

}  // namespace tourlab
