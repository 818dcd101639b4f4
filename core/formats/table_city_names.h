#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/formats/csv_cells.h"

namespace tourlab {

/// Numbers the distinct city names of a table from 0. The names must outlive it.
class CityNameIndex {
 public:
  /// Returns the index of `name`, which is new if the name is.
  int addName(std::string_view name) {
    const auto [entry, isNew] = indices_.try_emplace(name, static_cast<int>(names_.size()));
    if (isNew) names_.emplace_back(parseCsvText(name));
    return entry->second;
  }

  std::optional<int> findIndex(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
  }

  const std::vector<std::string>& getNames() const { return names_; }

 private:
  std::unordered_map<std::string_view, int> indices_;
  std::vector<std::string> names_;
};

}  // namespace tourlab
