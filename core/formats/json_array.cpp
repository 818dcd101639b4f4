// A JSON array with one element for each city, alone or as the only such array in an object. Pairs of numbers
// are coordinates. Other elements become the rows of a table, with an object's keys as the headings.

#include <algorithm>
#include <map>
#include <utility>

#include "core/formats/city_table.h"
#include "core/formats/coordinate_checks.h"
#include "core/formats/input_format.h"
#include "core/formats/json_stream.h"
#include "core/formats/point_collector.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

using nlohmann::json;

bool isNumberPair(const json& value) {
  return value.is_array() && value.size() == 2 && value[0].is_number() && value[1].is_number();
}

std::string formatCell(const json& value) {
  return isNumberPair(value) ? fmt::format("({}, {})", value[0].dump(), value[1].dump())
                             : formatScalar(value);
}

// {"location": {"lat": 1}} gives the heading "location.lat". Deeper objects are not columns.
std::map<std::string, std::string> flattenObject(const json& object) {
  std::map<std::string, std::string> cells;
  for (const auto& [key, value] : object.items()) {
    if (!value.is_object()) {
      cells[key] = formatCell(value);
      continue;
    }
    for (const auto& [innerKey, innerValue] : value.items())
      cells[key.substr(0, 100) + "." + innerKey] = formatCell(innerValue);
  }
  return cells;
}

class ElementCollector {
 public:
  void addElement(const json& element) {
    if (++elementCount_ > kMaxCities) throw InputError("has more than {} elements", kMaxCities);
    if (isNumberPair(element)) pairs_.push_back({element[0].get<double>(), element[1].get<double>()});
    std::vector<std::string> cells;
    if (element.is_object()) {
      cells = extractObjectCells(element);
    } else if (!element.empty() && !element.front().is_array()) {
      for (const json& value : element) cells.push_back(formatCell(value));
    }
    if (std::ranges::all_of(cells, &std::string::empty))
      throw InputError("element {} is not a city; expected [x, y] or an object with coordinates",
                       elementCount_);
    addRow(cells);
  }

  Dataset makeDataset(const ReadOptions& options) && {
    if (elementCount_ == 0) throw InputError("is JSON without an array of cities, such as [[x, y], …]");
    if (std::ssize(pairs_) < elementCount_) {
      return prefixErrorsWithSource("as a table with one line per element",
                                    [&] { return parseCityTable(table_, options); });
    }
    Dataset dataset;
    dataset.instances.push_back(interpretCoordinatePairs(
        std::move(pairs_), options, [](std::size_t index) { return fmt::format("element {}", index + 1); }));
    return dataset;
  }

 private:
  // The first object's keys define the columns.
  std::vector<std::string> extractObjectCells(const json& object) {
    std::map<std::string, std::string> cellByHeading = flattenObject(object);
    if (elementCount_ == 1) {
      for (const auto& entry : cellByHeading) headings_.push_back(entry.first);
      addRow(headings_);
    }
    std::vector<std::string> cells;
    for (const std::string& heading : headings_) cells.push_back(std::move(cellByHeading[heading]));
    return cells;
  }

  void addRow(const std::vector<std::string>& cells) {
    table_.addRow(elementCount_, std::vector<std::string_view>(cells.begin(), cells.end()));
  }

  int elementCount_ = 0;
  std::vector<Point> pairs_;
  std::vector<std::string> headings_;
  Table table_;
};

Dataset parseJsonArray(const FileContent& content, const ReadOptions& options) {
  const std::string_view text = trimJsonText(content.getText());
  const int arrayDepth = text.starts_with('[') ? 0 : 1;
  ElementCollector elements;
  bool isInArray = false;
  bool hasElements = false;
  bool hasEarlierArray = false;
  parseJsonStream(text, [&](int depth, JsonEvent event, const json& value) {
    if (depth == arrayDepth && event == JsonEvent::array_start) isInArray = true;
    if (depth == arrayDepth && event == JsonEvent::array_end) {
      // The parser has kept only the scalar elements.
      if (hasElements && !value.empty()) throw InputError("has an element that is not an array or an object");
      hasEarlierArray |= std::exchange(hasElements, false);
      isInArray = false;
    }
    const bool isElementEnd = event == JsonEvent::array_end || event == JsonEvent::object_end;
    if (!isInArray || depth != arrayDepth + 1 || !isElementEnd) return true;
    if (hasEarlierArray) throw InputError("has several arrays that could be the cities; keep only one");
    hasElements = true;
    elements.addElement(value);
    return false;
  });
  return std::move(elements).makeDataset(options);
}

bool isJsonArray(const FileContent& content) {
  const std::string_view text = trimJsonText(content.getText());
  if (text.size() < 2) return false;
  const std::size_t next =
      trimWhitespace(text.substr(1)).substr(0, 1).find_first_of(text.front() == '[' ? "[]{" : "\"}");
  return (text.front() == '[' || text.front() == '{') && next == 0;
}

}  // namespace

extern const InputFormat kJsonArrayFormat{.name = "JSON array",
                                          .filePatterns = "*.json",
                                          .isMatch = isJsonArray,
                                          .parse = parseJsonArray,
                                          .acceptsReadOptions = true};

}  // namespace tourlab
