#include "tests/support/fixtures.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab::testing {

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "tourlab test XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary directory");
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path getSourceDirectory() { return TOURLAB_SOURCE_DIR; }
std::string getProgramPath() { return TOURLAB_PROGRAM; }
std::filesystem::path getSharedDataDirectory() { return getSourceDirectory() / ".." / "shared" / "data"; }

Config makeTinyConfig(const Settings& changes) {
  Settings settings{{"cities", "7"},    {"width", "16"},           {"batch-size", "8"},
                    {"steps", "6"},     {"validation-steps", "2"}, {"validation-size", "8"},
                    {"test-size", "8"}, {"checkpoint-steps", "3"}, {"warmup-steps", "2"},
                    {"threads", "2"}};
  settings.insert(settings.end(), changes.begin(), changes.end());
  return makeConfig(settings);
}

void forEachTour(int cityCount, const std::function<void(const Tour&)>& visit) {
  Tour tour = makeIdentityTour(cityCount);
  do {
    visit(tour);
  } while (std::next_permutation(tour.begin() + 1, tour.end()));
}

double computeBruteForceOptimum(const Instance& instance) {
  double best = std::numeric_limits<double>::infinity();
  forEachTour(instance.cityCount, [&](const Tour& tour) {
    double length = 0;
    for (std::size_t i = 0; i < tour.size(); ++i)
      length += instance.getDistance(tour[i], tour[(i + 1) % tour.size()]);
    if (length < best && usesFixedEdges(instance, tour)) best = length;
  });
  return best;
}

std::string captureInputError(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

std::vector<std::vector<std::string>> parseCsvRows(std::string_view text) {
  std::vector<std::vector<std::string>> rows;
  while (!text.empty()) {
    auto& cells = rows.emplace_back(1);
    bool quoted = false;
    for (const char c : takeLine(text)) {
      if (c == '"') {
        quoted = !quoted;
      } else if (c == ',' && !quoted) {
        cells.emplace_back();
      } else {
        cells.back() += c;
      }
    }
  }
  return rows;
}

}  // namespace tourlab::testing
