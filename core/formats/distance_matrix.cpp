#include "core/formats/distance_matrix.h"

#include <algorithm>
#include <set>

#include "core/formats/csv_cells.h"
#include "core/formats/distance_collector.h"
#include "core/formats/number_reader.h"
#include "core/formats/table_city_names.h"
#include "core/formats/table_rows.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr int kNoCity = -1;

// A row's cell `column` is its distance to `Matrix::columnCities[column + columnShift]`.
struct MatrixRow {
  const TableRow* cells = nullptr;
  int city = 0;
  std::size_t columnShift = 0;
};

struct Matrix {
  std::vector<MatrixRow> rows = {};
  std::vector<int> columnCities = {};  ///< kNoCity for a column of labels or totals
  std::size_t cityCount = 0;
  std::vector<std::string> cityNames = {};
};

bool isPlaceholder(std::string_view cell) {
  const std::string text = toLowerCase(cell);
  return std::ranges::count(std::initializer_list<std::string_view>{"", "-", "--", "–", "—", "x", "na", "n/a",
                                                                    "nan", "inf", "∞"},
                            text) > 0;
}

bool isZero(std::string_view cell) {
  return isNumericCell(cell) && cell.find_first_of("123456789") == std::string_view::npos;
}

bool hasNumber(const TableRow& row) {
  for (std::size_t column = 0; column < row.getCellCount(); ++column) {
    if (isNumericCell(row.getCell(column))) return true;
  }
  return false;
}

// Whether the cells from `firstColumn` count up from 0 or from 1.
bool holdsConsecutiveLabels(const TableRow& row, std::size_t firstColumn) {
  const std::size_t firstLabel = row.getCell(firstColumn) == "1" ? 1 : 0;
  for (std::size_t column = firstColumn; column < row.getCellCount(); ++column) {
    if (row.getCell(column) != std::to_string(firstLabel + column - firstColumn)) return false;
  }
  return true;
}

// By symmetry, the first row of an unlabelled matrix recurs in its first column, as numeric labels would.
bool holdsDistances(const TableRow& header, const TableRow& nextRow) {
  if (!isNumericCell(header.getCell(1)) || holdsConsecutiveLabels(header, 1)) return false;
  for (std::size_t column = 1; column < header.getCellCount(); ++column) {
    if (isNumericCell(header.getCell(column)) && !parseInteger(header.getCell(column))) return true;
  }
  if (header.getCell(0).empty() && nextRow.getCell(1).empty() && nextRow.getCellCount() > 2) {
    throw InputError("line {} may hold either ids or distances; write 0 on the diagonal of the matrix",
                     header.line);
  }
  return !header.getCell(0).empty() && isPlaceholder(header.getCell(0));
}

// A triangle without its diagonal has one city that labels only a row, and one at the other end that labels
// only a column. Any other unknown row label is a misspelling, which would otherwise add a city.
void checkRowLabels(const Matrix& matrix, int labelCount, const std::set<int>& matchedCities) {
  for (const MatrixRow& row : matrix.rows) {
    const bool endsTriangle = (&row == &matrix.rows.back() && !matchedCities.contains(0)) ||
                              (&row == &matrix.rows.front() && !matchedCities.contains(labelCount - 1));
    if (row.city >= labelCount && !endsTriangle)
      throw InputError("line {}: the row label {} is no column label of the matrix", row.cells->line,
                       quoteForMessage(row.cells->getCell(0)));
  }
}

// `rows` starts with a header whose labels recur in the first column.
std::optional<Matrix> findLabelledMatrix(RowSpan rows) {
  const TableRow& header = *rows.front();
  const RowSpan body = rows.subspan(1);
  if (body.size() > header.getCellCount() + kMaxTitleRowCount || isNumericCell(header.getCell(0)))
    return std::nullopt;
  // R writes no cell above the row labels, so its header starts with the first city.
  const bool hasCorner =
      body.empty() || header.getCell(0).empty() || header.getCell(0) != body.front()->getCell(0);
  Matrix matrix{.columnCities = {kNoCity}};
  CityNameIndex cities;
  for (std::size_t column = hasCorner ? 1 : 0; column < header.getCellCount(); ++column) {
    const std::string_view label = header.getCell(column);
    matrix.columnCities.push_back(label.empty() || isSummaryLabel(label) ? kNoCity : cities.addName(label));
  }
  const std::size_t labelCount = cities.getNames().size();
  std::set<int> matchedCities;
  for (const TableRow* row : body) {
    const auto city = cities.findIndex(row->getCell(0));
    // A label that starts several rows belongs to an edge list.
    if (city && !matchedCities.insert(*city).second) return std::nullopt;
  }
  const std::size_t matchCount = matchedCities.size();
  const bool isPair = labelCount == 2 && matchCount == 2 && body.size() == 2 && header.getCell(0).empty() &&
                      !isNumericCell(header.getCell(1));
  if (!isPair && (matchCount < 3 || 2 * matchCount < labelCount)) return std::nullopt;
  // The index and the labels of pandas coincide in a table of coordinates too.
  if (isNumericCell(header.getCell(1)) && body.size() > labelCount + 1) return std::nullopt;
  if (isIndexHeader(header) && labelCount == 3 && body.size() != 3) return std::nullopt;
  if (holdsDistances(header, *body.front())) return std::nullopt;
  for (const TableRow* row : body) {
    const bool isCity =
        cities.findIndex(row->getCell(0)) || (hasNumber(*row) && !isSummaryLabel(row->getCell(0)));
    if (isCity) matrix.rows.push_back({row, cities.addName(row->getCell(0))});
  }
  checkRowLabels(matrix, static_cast<int>(labelCount), matchedCities);
  matrix.cityNames = cities.getNames();
  matrix.cityCount = matrix.cityNames.size();
  return matrix;
}

// The diagonal is zero or a placeholder or, in a full matrix of more than three cities, one repeated value.
bool hasDiagonal(RowSpan rows, std::size_t firstColumn, std::size_t columnStep, bool allowsConstant) {
  bool isBlank = true;
  bool isConstant = allowsConstant && rows.size() > 3;
  for (std::size_t i = 0; i < rows.size() && (isBlank || isConstant); ++i) {
    const std::string_view cell = rows[i]->getCell(firstColumn + i * columnStep);
    isBlank &= isZero(cell) || isPlaceholder(cell);
    isConstant &= cell == rows.front()->getCell(firstColumn);
  }
  return isBlank || isConstant;
}

// Recognises a matrix by the lengths of its rows and its diagonal. Its first `labelCount` columns hold
// labels.
std::optional<Matrix> findMatrixByShape(RowSpan rows, std::size_t labelCount) {
  const std::size_t rowCount = rows.size();
  const auto hasWidths = [&](const auto& isExpectedWidth) {
    for (std::size_t i = 0; i < rowCount; ++i) {
      if (!isExpectedWidth(i, rows[i]->getCellCount() - labelCount)) return false;
    }
    return true;
  };
  const bool isFull = hasWidths([&](std::size_t i, std::size_t width) {
    return width == rowCount || (i + 1 == rowCount && width == i);
  });
  const bool isLower = hasWidths([&](std::size_t i, std::size_t width) { return width == i + 1; });
  const bool isLowerWithEmptyDiagonal =
      hasWidths([&](std::size_t i, std::size_t width) { return width == i; });
  const bool isUpper = hasWidths([&](std::size_t i, std::size_t width) { return width == rowCount - i; });
  const bool includesDiagonal =
      ((isFull || isLower || isLowerWithEmptyDiagonal) && hasDiagonal(rows, labelCount, 1, isFull)) ||
      (isUpper && hasDiagonal(rows, labelCount, 0, false));
  if (!includesDiagonal && (labelCount > 0 || (!isLower && !isUpper))) return std::nullopt;

  // A triangle without its diagonal has one more city than rows.
  const std::size_t extraCityCount = includesDiagonal ? 0 : 1;
  Matrix matrix{.columnCities = std::vector(labelCount, kNoCity), .cityCount = rowCount + extraCityCount};
  for (std::size_t city = 0; city < matrix.cityCount; ++city)
    matrix.columnCities.push_back(static_cast<int>(city));
  for (std::size_t i = 0; i < rowCount; ++i) {
    matrix.rows.push_back(
        {rows[i], static_cast<int>(isLower ? i + extraCityCount : i), isUpper ? i + extraCityCount : 0});
    if (labelCount > 0) matrix.cityNames.emplace_back(parseCsvText(rows[i]->getCell(0)));
  }
  return matrix;
}

// `above` is the row before `rows`, or null. It may hold the cities' names.
std::optional<Matrix> findUnlabelledMatrix(RowSpan rows, const TableRow* above) {
  // Three rows under a header, or with names, are more likely to be cities.
  const bool hasTextLabels =
      !isNumericCell(rows.back()->getCell(0)) && !isPlaceholder(rows.back()->getCell(0));
  const bool isBelowHeader = above != nullptr && above->getCellCount() >= rows.size();
  if (rows.size() < (isBelowHeader || hasTextLabels ? 4 : 3)) return std::nullopt;
  auto matrix = findMatrixByShape(rows, hasTextLabels ? 1 : 0);
  if (!matrix && !hasTextLabels && rows.size() > 3) matrix = findMatrixByShape(rows, 1);
  if (matrix && matrix->cityNames.empty() && isBelowHeader && above->getCellCount() == matrix->cityCount &&
      !isIndexHeader(*above)) {
    for (std::size_t city = 0; city < matrix->cityCount; ++city)
      matrix->cityNames.emplace_back(parseCsvText(above->getCell(city)));
  }
  return matrix;
}

std::optional<Matrix> findMatrix(const Table& table) {
  // A matrix has about as many rows as columns. This test excludes a long list of cities cheaply.
  std::size_t columnCount = 0;
  for (const TableRow& row : table.rows) columnCount = std::max(columnCount, row.getCellCount());
  if (table.rows.size() > 2 * columnCount + kMaxPreambleRowCount) return std::nullopt;

  RowPointers rows = selectContentRows(table.rows);
  while (!rows.empty() &&
         (isNoteRow(*rows.back()) ? !hasNumber(*rows.back()) : isSummaryLabel(rows.back()->getCell(0))))
    rows.pop_back();
  for (std::size_t start = 0; start < std::min(rows.size(), kMaxTitleRowCount); ++start) {
    const RowSpan candidate = RowSpan(rows).subspan(start);
    if (auto matrix = findLabelledMatrix(candidate)) return matrix;
    if (auto matrix = findUnlabelledMatrix(candidate, start > 0 ? rows[start - 1] : nullptr)) return matrix;
    // Only titles, a city count and numeric column labels may precede a matrix.
    const TableRow& row = *rows[start];
    if (isNumericCell(row.getCell(1)) && !holdsConsecutiveLabels(row, row.getCell(0).empty() ? 1 : 0)) break;
  }
  return std::nullopt;
}

// Calls `visit(from, to, cell, line)` for each cell that is no placeholder.
template <class Visitor>
void visitDistances(const Matrix& matrix, const Visitor& visit) {
  for (const MatrixRow& row : matrix.rows) {
    for (std::size_t column = 0; column < row.cells->getCellCount(); ++column) {
      const std::string_view cell = row.cells->getCell(column);
      if (column + row.columnShift >= matrix.columnCities.size())
        throw InputError("line {} has more cells than the matrix has columns", row.cells->line);
      const int city = matrix.columnCities[column + row.columnShift];
      if (city != kNoCity && !isPlaceholder(cell)) visit(row.city, city, cell, row.cells->line);
    }
  }
}

Instance readMatrix(const Matrix& matrix, std::optional<char> separator) {
  NumberReader reader(separator);
  std::size_t distanceCount = 0;
  bool hasLowerValue = false;
  bool hasUpperValue = false;
  visitDistances(matrix, [&](int from, int to, std::string_view cell, int /*line*/) {
    reader.addSample(cell);
    ++distanceCount;
    bool& hasValue = from > to ? hasLowerValue : hasUpperValue;
    hasValue = hasValue || (from != to && !isZero(cell));
  });
  DistanceCollector collector(matrix.cityCount, matrix.cityNames, distanceCount);
  std::optional<double> diagonalValue;
  visitDistances(matrix, [&](int from, int to, std::string_view cell, int line) {
    const double distance = reader.readNumber(cell, "distance", line);
    if (from == to) {
      if (diagonalValue.value_or(distance) != distance)
        throw InputError(
            "line {}: the diagonal of a distance matrix must be 0, empty or constant, but has {} and {}",
            line, diagonalValue.value_or(0), distance);
      diagonalValue = distance;
    }
    // A triangle of zeros only pads the other one, as numpy.tril writes it.
    const bool isPadding = hasLowerValue != hasUpperValue && (from > to) == hasUpperValue;
    if (!isPadding) collector.addDistance(from, to, distance, line);
  });
  return collector.takeInstance();
}

}  // namespace

std::optional<Instance> parseDistanceMatrix(const Table& table) {
  const auto matrix = findMatrix(table);
  return matrix ? std::optional(readMatrix(*matrix, table.separator)) : std::nullopt;
}

}  // namespace tourlab
