#include "core/formats/tour_list.h"

#include <algorithm>
#include <span>

#include "core/formats/text_input.h"

namespace tourlab {
namespace {

constexpr std::string_view kSeparators = " \t,;[]";

std::string_view takeToken(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(kSeparators), line.size()));
  const std::string_view token = line.substr(0, line.find_first_of(kSeparators));
  line.remove_prefix(token.size());
  return token;
}

// numpy.savetxt writes integers as 3.000000000000000000e+00.
std::optional<std::int64_t> parseCityNumber(std::string_view token) {
  if (const auto integer = parseInteger(token)) return integer;
  const std::optional<double> value = parseReal(token);
  if (!value || *value != std::trunc(*value) || std::abs(*value) > kMaxCoordinate) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::vector<std::int64_t> extractEdgeSources(std::span<const std::int64_t> edges) {
  std::vector<std::int64_t> sources;
  for (std::size_t i = 0; i < edges.size(); i += 3) {
    if (edges[i + 1] != edges[(i + 3) % edges.size()])
      throw InputError("edge {} does not end where the next edge starts", i / 3 + 1);
    sources.push_back(edges[i]);
  }
  return sources;
}

}  // namespace

bool isTourList(std::string_view text) {
  std::string_view line = LineReader(text).getLine();
  return line == "[" || parseCityNumber(takeToken(line));
}

Tour parseTourList(std::string_view text, const Instance& instance, CityNumbering numbering) {
  std::vector<std::int64_t> numbers;
  std::size_t firstLineSize = 0;
  std::size_t lineCount = 0;
  for (LineReader lines(text); !lines.isAtEnd(); lines.readNextLine()) {
    std::string_view rest = lines.getLine();
    for (std::string_view token = takeToken(rest); !token.empty(); token = takeToken(rest)) {
      const auto number = parseCityNumber(token);
      if (!number)
        throw InputError("line {}: {} is not a city number", lines.getLineNumber(), quoteForMessage(token));
      checkStopCount(numbers.size() / 3);
      numbers.push_back(*number);
    }
    if (lineCount++ == 0) firstLineSize = numbers.size();
  }
  if (numbers.empty()) throw InputError("has no cities");

  const std::span<const std::int64_t> body = std::span(numbers).subspan(firstLineSize);
  if (firstLineSize == 2 && numbers[0] == numbers[1] && body.size() == 3 * (lineCount - 1) && !body.empty())
    return resolveCityNumbers(extractEdgeSources(body), CityNumbering::Indices, instance);
  // "4 / 0 1 2 3" is a tour of 4 cities, although its numbers are also a permutation of 5. With one number on
  // each line, only the instance's size tells the two apart.
  const bool hasCount = firstLineSize == 1 && numbers[0] == std::ssize(body) &&
                        (numbers.size() > lineCount || numbers[0] == instance.cityCount);
  return hasCount ? resolveCityNumbers(body, CityNumbering::Indices, instance)
                  : resolveCityNumbers(numbers, numbering, instance);
}

}  // namespace tourlab
