#include "core/formats/tour_set.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <map>
#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/formats/numpy_array.h"
#include "core/formats/suite.h"
#include "core/formats/tour_file.h"
#include "core/formats/tour_list.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

// Finds an instance's position in the input by its name, in any letter case, or by its index.
class InstanceLookup {
 public:
  explicit InstanceLookup(std::span<const Instance> instances) {
    for (std::size_t i = 0; i < instances.size(); ++i) {
      byIndex_.emplace(instances[i].sourceIndex, i);
      if (!instances[i].sourceName.empty()) byName_.emplace(toLowerCase(instances[i].sourceName), i);
    }
  }

  bool hasNames() const { return !byName_.empty(); }

  // `name` may have a file extension.
  std::optional<std::size_t> findByName(std::string_view name) const {
    for (const std::string& key : {toLowerCase(name), toLowerCase(getInstanceName(name))}) {
      if (byName_.count(key) > 1)
        throw InputError("the input has several instances named {}", quoteForMessage(name));
      if (const auto found = byName_.find(key); found != byName_.end()) return found->second;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> findByIndex(std::int64_t index) const {
    const auto found = byIndex_.find(index);
    return found == byIndex_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::multimap<std::string, std::size_t> byName_;
  std::map<std::int64_t, std::size_t> byIndex_;
};

void storeTour(Tour tour, const Instance& instance, Tour& destination) {
  if (!destination.empty())
    throw InputError("is a second tour of {}; give each method's tours in a separate file",
                     instance.formatLabel());
  destination = std::move(tour);
}

std::vector<Tour> readTourDirectory(const fs::path& directory, std::span<const Instance> instances) {
  const InstanceLookup lookup(instances);
  std::vector<Tour> tours(instances.size());
  for (const fs::path& file : listSuiteFiles(directory)) {
    const std::string name = toLowerCase(file.filename().string());
    if (name.find(".tour") == std::string::npos && name.find(".sol") == std::string::npos) continue;
    const std::string stem = getInstanceName(file);
    // LKH writes NAME.LENGTH.tour, which `findByName` reduces to NAME.
    std::optional<std::size_t> index = lookup.findByName(stem);
    if (!index && !lookup.hasNames()) index = lookup.findByIndex(parseInteger(stem).value_or(-1));
    if (!index) continue;
    const Tour tour = readTour(file, instances[*index]);
    prefixErrorsWithSource(file.string(), [&] { storeTour(tour, instances[*index], tours[*index]); });
  }
  return tours;
}

std::vector<Tour> parseTourArray(std::string_view bytes, std::span<const Instance> instances) {
  const NumpyArray array(bytes, {"tours", "tour", "actions", "solutions"});
  const std::vector<std::int64_t>& shape = array.getShape();
  if (shape.empty() || shape.size() > 2 || shape.back() == 0)
    throw InputError("the array's shape is {}, not (instances, cities)", array.formatShape());
  std::vector<Tour> tours(instances.size());
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const std::int64_t row = shape.size() == 1 && instances.size() == 1 ? 0 : instances[i].sourceIndex;
    if (row >= (shape.size() == 1 ? 1 : shape.front())) continue;
    tours[i] = prefixErrorsWithSource(fmt::format("row {}", row), [&] {
      checkStopCount(shape.back());
      std::vector<std::int64_t> numbers;
      for (std::int64_t column = 0; column < shape.back(); ++column) {
        const double value = array.getValue(row * shape.back() + column);
        if (value != std::floor(value) || std::abs(value) > kMaxCoordinate)
          throw InputError("{} is not a city number", value);
        numbers.push_back(static_cast<std::int64_t>(value));
      }
      // Rows of instances of different sizes are padded with -1.
      while (numbers.size() > 1 && numbers.back() == -1) numbers.pop_back();
      return resolveCityNumbers(numbers, CityNumbering::Indices, instances[i]);
    });
  }
  return tours;
}

std::vector<Tour> parseTourRows(const TableRow& header, TableRows rows, std::span<const Instance> instances) {
  constexpr std::size_t kAbsent = std::string::npos;
  const std::size_t nameColumn = header.findCell("name").value_or(kAbsent);
  const std::size_t indexColumn = header.findCell("instance").value_or(kAbsent);
  const std::size_t tourColumn = header.findCell("tour").value_or(kAbsent);
  const InstanceLookup lookup(instances);
  const auto findInstance = [&](const TableRow& row) {
    const std::string_view name = parseCsvText(row.getCell(nameColumn));
    if (!name.empty() && lookup.hasNames()) return lookup.findByName(name);
    const std::string_view cell = row.getCell(indexColumn);
    if (cell.empty()) throw InputError("has no value in the column instance");
    const std::optional<std::int64_t> index = parseInteger(cell);
    return index ? lookup.findByIndex(*index) : lookup.findByName(cell);
  };
  std::vector<Tour> tours(instances.size());
  for (const TableRow& row : rows) {
    if (row.getCell(tourColumn).empty() || row.hasSameCells(header)) continue;
    prefixErrorsWithSource(fmt::format("line {}", row.line), [&] {
      if (const std::optional<std::size_t> index = findInstance(row)) {
        storeTour(parseTourList(row.getCell(tourColumn), instances[*index], CityNumbering::Indices),
                  instances[*index], tours[*index]);
      }
    });
  }
  return tours;
}

std::vector<Tour> parseTourSet(const FileContent& content, std::span<const Instance> instances) {
  if (isNpy(content.getBytes()) || isNpz(content.getBytes()))
    return parseTourArray(content.getBytes(), instances);
  if (instances.size() == 1 && (isTourOnly(content) || content.getText().starts_with('{')))
    return {parseTour(content, instances.front())};
  const Table table = splitTable(content.getText());
  for (TableRows rows = table.rows; !rows.empty(); rows = rows.subspan(1)) {
    if (rows.front().findCell("tour") && (rows.front().findCell("name") || rows.front().findCell("instance")))
      return parseTourRows(rows.front(), rows.subspan(1), instances);
  }
  if (instances.size() == 1) return {parseTour(content, instances.front())};
  throw InputError(
      "expected a table with the columns tour and either instance or name, a NumPy array, or a directory of "
      ".tour files");
}

}  // namespace

std::vector<Tour> readTourSet(const fs::path& path, std::span<const Instance> instances) {
  std::vector<Tour> tours;
  if (fs::is_directory(path)) {
    tours = readTourDirectory(path, instances);
  } else {
    const std::string bytes = readFile(path);
    tours = prefixErrorsWithSource(path.string(),
                                   [&] { return parseTourSet(FileContent(bytes, path), instances); });
  }
  if (std::ranges::all_of(tours, &Tour::empty))
    throw InputError("{}: has no tour of any instance of the input, such as {}", path.string(),
                     instances.front().formatLabel());
  return tours;
}

}  // namespace tourlab
