#include "core/evaluation/reference_file.h"

#include <cmath>

#include "core/formats/length_table.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

// An optimum is 0 if all cities coincide or all distances round to 0, and negative only with negative
// weights.
void checkLengthSign(const LengthRow& row, const Instance& instance) {
  if (row.length > 0) return;
  const double solvedLength = solveInstance(Solver::Lk, instance, {.seconds = 1}).length;
  if (row.length == 0 ? solvedLength == 0 : solvedLength < 0) return;
  throw InputError("line {}: length {} is not a possible tour length of instance {}, where lk finds {:.10g}",
                   row.line, row.length, instance.sourceIndex, solvedLength);
}

// The output of `tourlab solve` lists each tour, which shows whether the file was written for another input.
void checkListedTour(const LengthRow& row, const Instance& instance) {
  // Allows for a length that was rounded to four significant digits.
  constexpr double kRelativeTolerance = 5e-4;
  Tour tour;
  for (std::string_view rest = row.tour; !rest.empty();) {
    const auto city = parseInteger(takeWord(rest));
    if (!city || *city < 1 || *city > kMaxCities) return;  // another program's notation
    tour.push_back(static_cast<int>(*city - 1));
  }
  if (tour.empty() || !isPermutation(tour, static_cast<int>(tour.size()))) return;
  if (std::ssize(tour) != instance.cityCount) {
    throw InputError("line {}: is for another input: its tour has {} cities, and instance {} has {}",
                     row.line, tour.size(), instance.sourceIndex, instance.cityCount);
  }
  const double measuredLength = computeTourLength(instance, tour);
  if (std::abs(measuredLength - row.length) > kRelativeTolerance * std::abs(measuredLength)) {
    throw InputError("line {}: is for another input: its tour has length {:.10g} on instance {}, not {:.10g}",
                     row.line, measuredLength, instance.sourceIndex, row.length);
  }
}

}  // namespace

References readReferenceFile(const std::filesystem::path& path, std::span<const Instance> instances) {
  const std::string bytes = readFile(path);
  return prefixErrorsWithSource(path.string(), [&] {
    const LengthRows rows = parseLengthRows(bytes);
    References references;
    for (const Instance& instance : instances) {
      const LengthRow& row = findLengthRow(rows, instance.sourceIndex);
      checkLengthSign(row, instance);
      checkListedTour(row, instance);
      references.push_back({row.length, Reference::Kind::Supplied});
    }
    return references;
  });
}

}  // namespace tourlab
