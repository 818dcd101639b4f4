#pragma once

#include <string>
#include <vector>
#include "core/problem/instance.h"

namespace tourlab {

/// Formats an instance's extra columns as the last cells of CSV rows, each with its leading comma. It refers
/// to the instance.
class ExtraColumnWriter {
 public:
  explicit ExtraColumnWriter(const Instance& instance);

  const std::string& getHeadings() const { return headings_; }
  std::string formatCells(int city) const;

 private:
  std::string headings_;
  std::vector<const ExtraColumn*> columns_;
};

}  // namespace tourlab
