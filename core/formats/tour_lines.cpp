// The test sets of Vinyals et al.: one instance per line, `x1 y1 x2 y2 … output 1 4 2 … 1`.

#include <algorithm>

#include "core/formats/input_format.h"
#include "core/formats/text_input.h"
#include "core/problem/generators.h"

namespace tourlab {
namespace {

bool isOutputKeyword(std::string_view word) { return word.size() == 6 && toLowerCase(word) == "output"; }

Instance parseLine(const LineReader& lines) {
  std::string_view rest = lines.getLine();
  std::vector<Point> points;
  for (std::string_view word = takeWord(rest); !isOutputKeyword(word); word = takeWord(rest)) {
    if (word.empty()) throw InputError("line {}: ends before its \"output\" and tour", lines.getLineNumber());
    if (points.size() == kMaxCities)
      throw InputError("line {}: has more than {} cities", lines.getLineNumber(), kMaxCities);
    points.push_back({lines.requireReal(word), lines.requireReal(takeWord(rest))});
  }
  if (points.empty()) throw InputError("line {}: has no cities", lines.getLineNumber());
  Instance instance = Instance::fromPoints(std::move(points));

  Tour& tour = instance.suppliedTour;
  while (!rest.empty())
    tour.push_back(
        static_cast<int>(std::clamp<std::int64_t>(lines.requireInteger(takeWord(rest)), -1, kMaxCities + 1)));
  if (tour.size() > 1 && tour.front() == tour.back()) tour.pop_back();
  if (std::ranges::count(tour, 0) == 0) std::ranges::for_each(tour, [](int& city) { --city; });
  if (!tour.empty() && !isPermutation(tour, instance.cityCount)) {
    throw InputError("line {}: the tour does not list each of the {} cities once", lines.getLineNumber(),
                     instance.cityCount);
  }
  return instance;
}

bool isTourLines(const FileContent& content) {
  std::string_view rest = LineReader(content.getText()).getLine();
  std::string_view word = takeWord(rest);
  if (!parseReal(word)) return false;
  while (parseReal(word)) word = takeWord(rest);
  return isOutputKeyword(word);
}

Dataset parseTourLines(const FileContent& content, const ReadOptions& /*options*/) {
  std::vector<Instance> instances;
  std::int64_t cityCount = 0;
  for (LineReader lines(content.getText()); !lines.isAtEnd(); lines.readNextLine()) {
    instances.push_back(parseLine(lines));
    cityCount += instances.back().cityCount;
    checkSetSize(std::ssize(instances), cityCount);
  }
  return {.instances = std::move(instances)};
}

}  // namespace

extern const InputFormat kTourLinesFormat{
    .name = "tour lines", .filePatterns = "*.txt", .isMatch = isTourLines, .parse = parseTourLines};

}  // namespace tourlab
