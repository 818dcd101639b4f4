#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "core/formats/city_table.h"
#include "tests/support/expectations.h"

namespace tourlab::testing {

/// A table's text, and a part of the error message that it must cause.
using InvalidTables = std::initializer_list<std::pair<std::string, std::string>>;

inline Instance parseTable(std::string_view text, const ReadOptions& options = {}) {
  return parseCityTable(text, options).instances.at(0);
}

inline void expectPoints(std::string_view text, Metric metric, const std::vector<Point>& expected,
                         const ReadOptions& options = {}) {
  SCOPED_TRACE(text);
  Instance instance;
  ASSERT_EQ(captureInputError([&] { instance = parseTable(text, options); }), "");
  EXPECT_EQ(instance.metric, metric);
  ASSERT_EQ(instance.points.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_LT(computeEuclideanDistance(instance.points[i], expected[i]), 1e-9) << "city " << i;
}

inline void expectTableErrors(InvalidTables tables, const ReadOptions& options = {}) {
  for (const auto& table : tables)
    EXPECT_INPUT_ERROR(parseTable(table.first, options), table.second) << table.first;
}

}  // namespace tourlab::testing
