#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/support/names.h"

namespace tourlab::ui {

/// An option of a registered figure. `tourlab figure` offers it under the same name.
struct FigureOption {
  std::string name;         ///< such as "--step"
  std::string placeholder;  ///< empty for a flag, which has no value
  std::string help;
  bool appliesToExport = false;  ///< if true, `tourlab export` offers it too
  bool isRepeatable = false;
};

/// The values of a figure's options, as on the command line. The parsers return the default for an absent
/// option, and throw InputError, naming the option, for an invalid value.
struct FigureOptions {
  bool has(const std::string& name) const { return values.contains(name); }
  std::string getText(const std::string& name) const { return has(name) ? values.at(name) : ""; }

  std::int64_t parseInteger(const std::string& name, std::int64_t defaultValue, std::int64_t minValue,
                            std::int64_t maxValue) const {
    if (!has(name)) return defaultValue;
    return checkRange(name, tourlab::parseInteger(getText(name)), "an integer", minValue, maxValue);
  }
  double parseReal(const std::string& name, double defaultValue, double minValue, double maxValue) const {
    if (!has(name)) return defaultValue;
    return checkRange(name, tourlab::parseReal(getText(name)), "a number", minValue, maxValue);
  }
  /// Returns the index of the value in `choices`.
  template <class Index>
  Index parseChoice(const std::string& name, EnumNames choices, Index defaultValue) const {
    return has(name) ? parseName<Index>(choices, getText(name), name) : defaultValue;
  }

  std::map<std::string, std::string> values = {};  ///< a flag that is on has an empty value

 private:
  template <class Number>
  Number checkRange(const std::string& name, std::optional<Number> value, std::string_view typeName,
                    Number minValue, Number maxValue) const {
    if (value && *value >= minValue && *value <= maxValue) return *value;
    throw InputError("{}: expected {} from {} to {}, got {}", name, typeName, minValue, maxValue,
                     quoteForMessage(getText(name)));
  }
};

}  // namespace tourlab::ui
