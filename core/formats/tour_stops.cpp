#include "core/formats/tour_stops.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "core/support/error.h"

namespace tourlab {
namespace {

void checkCityCount(std::size_t cityCount, const Instance& instance) {
  if (cityCount != static_cast<std::size_t>(instance.cityCount))
    throw InputError("is a tour of {} cities, but the instance has {}", cityCount, instance.cityCount);
}

Tour checkTour(Tour tour, const Instance& instance) {
  if (!isPermutation(tour, instance.cityCount))
    throw InputError("repeats a city, but a tour has each of the {} once", instance.cityCount);
  if (!usesFixedEdges(instance, tour)) throw InputError("omits one of the instance's fixed edges");
  return tour;
}

Point normalisePosition(const Point& point, const Instance& instance) {
  return isGeographic(instance.metric) ? wrapLongitude(point) : point;
}

bool hasMatchingCityNumber(const TourStop& stop, const Instance& instance) {
  if (!stop.cityNumber || *stop.cityNumber < 1 || *stop.cityNumber > instance.cityCount) return false;
  if (!stop.position || instance.points.empty()) return true;
  // A spreadsheet that saves the table again keeps about 9 significant digits.
  const auto isClose = [](double a, double b) {
    return std::abs(a - b) <= 1e-8 * std::max(1.0, std::abs(b));
  };
  const Point actual = normalisePosition(*stop.position, instance);
  const Point expected = normalisePosition(instance.points[*stop.cityNumber - 1], instance);
  return isClose(actual.x, expected.x) && isClose(actual.y, expected.y);
}

// Sorting both sides pairs equal positions. Cities at one position are interchangeable, unless a matrix
// defines their distances.
Tour matchByPosition(const std::vector<TourStop>& stops, const Instance& instance) {
  if (instance.metric == Metric::Explicit ||
      !std::ranges::all_of(stops, [](const TourStop& stop) { return stop.position.has_value(); })) {
    throw InputError("has city numbers or positions that do not match the instance");
  }
  const auto makeKey = [&](const Point& point) {
    const auto [x, y, z] = normalisePosition(point, instance);
    return std::tuple(x, y, z);
  };
  const auto getStopKey = [&](int index) { return makeKey(*stops[index].position); };
  const auto getCityKey = [&](int city) { return makeKey(instance.points[city]); };
  std::vector<int> stopIndices = makeIdentityTour(instance.cityCount);
  std::vector<int> cities = stopIndices;
  std::ranges::sort(stopIndices, {}, getStopKey);
  std::ranges::sort(cities, {}, getCityKey);
  Tour tour(instance.cityCount);
  for (int rank = 0; rank < instance.cityCount; ++rank) {
    if (getStopKey(stopIndices[rank]) != getCityKey(cities[rank]))
      throw InputError("is a tour of another instance: the positions of its stops differ from the cities'");
    tour[stopIndices[rank]] = cities[rank];
  }
  return tour;
}

std::optional<Tour> matchNodeNumbers(std::span<const std::int64_t> numbers, const Instance& instance) {
  std::unordered_map<std::int64_t, int> cityByNumber;
  for (int city = 0; const std::int64_t number : instance.nodeNumbers) cityByNumber[number] = city++;
  Tour tour;
  for (const std::int64_t number : numbers) {
    const auto entry = cityByNumber.find(number);
    if (entry == cityByNumber.end()) return std::nullopt;
    tour.push_back(entry->second);
  }
  return tour;
}

}  // namespace

void checkStopCount(std::size_t stopCount) {
  // A tour file may add the city count and repeat the first city.
  if (stopCount > kMaxCities + 2) throw InputError("has more than {} cities", kMaxCities);
}

Tour resolveTourStops(std::vector<TourStop> stops, const Instance& instance) {
  if (std::ranges::all_of(stops, [](const TourStop& stop) { return stop.stopNumber.has_value(); }))
    std::ranges::stable_sort(stops, {}, [](const TourStop& stop) { return *stop.stopNumber; });
  if (std::ssize(stops) == instance.cityCount + 1 && stops.front().cityNumber == stops.back().cityNumber &&
      stops.front().position == stops.back().position) {
    stops.pop_back();
  }
  checkCityCount(stops.size(), instance);
  if (!std::ranges::all_of(stops,
                           [&](const TourStop& stop) { return hasMatchingCityNumber(stop, instance); }))
    return checkTour(matchByPosition(stops, instance), instance);
  Tour tour;
  for (const TourStop& stop : stops) tour.push_back(static_cast<int>(*stop.cityNumber - 1));
  return checkTour(std::move(tour), instance);
}

Tour resolveCityNumbers(std::span<const std::int64_t> numbers, CityNumbering numbering,
                        const Instance& instance) {
  if (std::ssize(numbers) == instance.cityCount + 1 && numbers.front() == numbers.back())
    numbers = numbers.first(instance.cityCount);
  checkCityCount(numbers.size(), instance);
  if (numbering == CityNumbering::NodeNumbers && !instance.nodeNumbers.empty()) {
    if (std::optional<Tour> tour = matchNodeNumbers(numbers, instance))
      return checkTour(std::move(*tour), instance);
    // With unsorted nodes, a shifted number could mean either an index or a node number.
    if (!std::ranges::is_sorted(instance.nodeNumbers))
      throw InputError("does not list the node numbers of the instance");
  }
  const int firstNumber = std::ranges::find(numbers, 0) == numbers.end() ? 1 : 0;
  Tour tour;
  for (const std::int64_t number : numbers) {
    if (number < firstNumber || number >= firstNumber + instance.cityCount)
      throw InputError("lists city {}, which is outside {}..{}", number, firstNumber,
                       firstNumber + instance.cityCount - 1);
    tour.push_back(static_cast<int>(number - firstNumber));
  }
  return checkTour(std::move(tour), instance);
}

}  // namespace tourlab
