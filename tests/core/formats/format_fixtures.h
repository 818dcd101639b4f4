#pragma once

#include <string>
#include <vector>

#include "core/formats/dataset.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab::testing {

/// A file that tests/data/formats/generate.py writes.
inline std::string readFormatFixture(const std::string& name) {
  return readFile(getSourceDirectory() / "tests/data/formats" / name);
}

inline Instance parseFirstInstance(const std::string& bytes, const ReadOptions& options = {}) {
  return parseDataset(bytes, "input", options).instances.at(0);
}

/// Expects the four cities that the fixture files and the inline documents contain.
inline void expectFixtureCities(const Instance& instance) {
  EXPECT_EQ(instance.metric, Metric::GreatCircle);
  EXPECT_EQ(instance.cityNames, (std::vector<std::string>{"Köln", "Zürich", "Besançon", "Liège"}));
  EXPECT_EQ(instance.points,
            (std::vector<Point>{{6.9603, 50.9375}, {8.5417, 47.3769}, {6.0241, 47.2378}, {5.5797, 50.6326}}));
}

}  // namespace tourlab::testing
