#include <cmath>
#include <map>

#include "core/sweep/analysis.h"
#include "core/sweep/strategy.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

constexpr std::array kCityCounts{10, 20, 50, 100};
constexpr std::array kEmbeddingNames{"linear", "conv", "deep-conv", "residual-conv"};

// A setting of the study with a synthetic gap. The best values differ between decoders and city counts, so a
// cell that is read from the wrong run has a different number.
struct Setting {
  int cityCount = 0;
  bool isPointer = true;
  double batchSize = 128;
  double epsilon = 0;
  double layers = 1;
  double glimpses = 0;
  double heads = 1;

  double getBestBatchSize() const { return isPointer == (cityCount < 50) ? 64 : 256; }
  double getBestEpsilon() const { return isPointer == (cityCount == 20) ? 0.1 : 0.3; }
  double getBestLayers() const { return isPointer && glimpses == 0 && cityCount != 100 ? 1 : 2; }

  double computeGap(std::size_t embeddingIndex) const {
    return cityCount + (isPointer ? 0.5 : 0) + 0.001 * static_cast<double>((embeddingIndex + 3) % 4) +
           std::abs(batchSize - getBestBatchSize()) / 64 + 3 * std::abs(epsilon - getBestEpsilon()) +
           0.07 * std::abs(layers - getBestLayers()) + 0.013 * glimpses + 0.02 * std::abs(heads - 2);
  }

  Setting with(double Setting::* member, double value) const {
    Setting changed = *this;
    changed.*member = value;
    return changed;
  }
  Setting withBestBatchSize() const { return with(&Setting::batchSize, getBestBatchSize()); }
  Setting withBestEpsilon() const { return withBestBatchSize().with(&Setting::epsilon, getBestEpsilon()); }
  Setting withBestLayers() const { return withBestEpsilon().with(&Setting::layers, getBestLayers()); }
};

// Each metric is the gap plus its own offset.
constexpr double kTrainLength = 1000;
constexpr double kTestLength = 2000;
constexpr double kTestGap = 3000;
constexpr double kSeconds = 4000;
constexpr double kEpsilonLength = 5000;

RunScores makeSyntheticScores(std::string name) {
  std::map<std::string, std::string> values{{"glimpses", "0"}, {"heads", "1"}};
  std::ranges::replace(name, ',', ' ');
  std::ranges::replace(name, '=', ' ');
  for (std::string_view remainder = name; !remainder.empty();) {
    const std::string key(takeWord(remainder));
    values[key] = takeWord(remainder);
  }
  const auto getNumber = [&](const char* key) { return parseReal(values.at(key)).value(); };
  const Setting setting{static_cast<int>(getNumber("cities")),
                        values["preset"] == "thesis-pointer",
                        getNumber("batch-size"),
                        getNumber("epsilon"),
                        getNumber("rnn-layers"),
                        getNumber("glimpses"),
                        getNumber("heads")};
  const double gap =
      setting.computeGap(std::ranges::find(kEmbeddingNames, values["embedding"]) - kEmbeddingNames.begin()) +
      (getNumber("seed") == 1 ? -0.25 : 0.25);
  return {.endStatus = Status::Finished,
          .seconds = gap + kSeconds,
          .trainLength = gap + kTrainLength,
          .validationGap = gap,
          .testLength = gap + kTestLength,
          .testGap = gap + kTestGap,
          .measurements = {{"test_length_epsilon_0.1", gap + kEpsilonLength + 0.1},
                           {"test_length_epsilon_0.3", gap + kEpsilonLength + 0.3}}};
}

SweepSchedule makeSyntheticStudy(const Settings& settings) {
  SweepSpec spec = makeStrategySpec(findStudy("thesis"), settings);
  spec.extractSeeds(2);
  return {spec, makeSyntheticScores};
}

// The row ends with one cell for each embedding.
void expectEmbeddingCells(const ResultTable& table, std::size_t rowIndex, const Setting& setting,
                          double offset) {
  const std::span cells = std::span(table.rows.at(rowIndex)).last(kEmbeddingNames.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    EXPECT_NEAR(cells[i].number.value_or(0), setting.computeGap(i) + offset, 1e-9)
        << table.name << ", row " << rowIndex;
    // Student's t for one degree of freedom is 12.706, and the standard error is 0.25.
    EXPECT_NEAR(cells[i].interval.value_or(0), 12.706 * 0.25, 1e-3);
  }
}

void expectStageTable(const ResultTable& table, const Setting& base, double Setting::* member,
                      const std::vector<double>& values) {
  std::size_t rowIndex = 0;
  for (const double value : values) {
    EXPECT_EQ(parseReal(table.rows.at(rowIndex).front().text), value);
    for (const double offset : {kTrainLength, kTestLength, kTestGap, kSeconds})
      expectEmbeddingCells(table, rowIndex++, base.with(member, value), offset);
    if (member != &Setting::epsilon || value == 0) continue;
    expectEmbeddingCells(table, rowIndex++, base.with(member, value), kEpsilonLength + value);
    expectEmbeddingCells(table, rowIndex++, base, kEpsilonLength + value);
  }
  EXPECT_EQ(table.rows.size(), rowIndex);
}

TEST(ThesisStudy, EachStageUsesTheSelectionsOfEarlierStages) {
  const SweepSchedule schedule = makeSyntheticStudy({{"cities", "50"}});
  EXPECT_EQ(schedule.runs.size(), 2 * 64);
  for (const std::size_t run : schedule.stages.back().runs) {
    const Config config = schedule.getConfig(schedule.runs[run]);
    EXPECT_EQ(std::tuple(config.learning.batchSize, config.learning.epsilon, config.model.rnnLayers,
                         config.learning.selection),
              std::tuple(64, 0.1, 2, Selection::Stochastic));
  }
  // Only the first stage has every batch size, so the later runs must not count towards the effect.
  const Pivot effect(schedule, getAllRuns(schedule), SweepMetric::ValidationGap, 3);
  const double expectedGap =
      (Setting{50, true, 64}.computeGap(0) + Setting{50, false, 64}.computeGap(0)) / 2 - 0.0015;
  EXPECT_NEAR(effect.getCell(0, 0).value.number.value_or(0), expectedGap, 1e-9);
}

TEST_F(SweepTest, StudyHasEveryTableFrom3To47) {
  const SweepSchedule schedule = makeSyntheticStudy({});
  const SweepDirectory sweep = createSweep(schedule.spec);
  constexpr std::array kSolvers{"exact", "lk", "two-opt", "insertion", "nearest"};
  for (const int cityCount : kCityCounts) {
    for (std::size_t i = 0; i < kSolvers.size(); ++i)
      sweep.writeScores(fmt::format("solver={},cities={}", kSolvers[i], cityCount),
                        {.testLength = cityCount + i});
  }
  const std::vector<ResultTable> tables = makeStrategyTables(sweep, schedule);
  const auto getTable = [&](std::size_t number) -> const ResultTable& { return tables.at(number - 3); };
  const auto getSelection = [&](std::size_t number, std::size_t row, std::size_t column) {
    return parseReal(getTable(number).rows.at(row).at(1 + column).text);
  };
  for (int number = 3; number <= 47; ++number)
    EXPECT_CONTAINS(getTable(number).caption, fmt::format("Table 4.{}.", number));

  for (std::size_t size = 0; size < kCityCounts.size(); ++size) {
    const Setting pointer{kCityCounts[size], true};
    const Setting glimpses = pointer.with(&Setting::glimpses, 3);
    const Setting attention{kCityCounts[size], false};
    for (const std::size_t decoder : {0, 1}) {
      const Setting& setting = decoder == 0 ? pointer : attention;
      expectStageTable(getTable(3 + 2 * size + decoder), setting, &Setting::batchSize, {64, 128, 256});
      expectStageTable(getTable(12 + 2 * size + decoder), setting.withBestBatchSize(), &Setting::epsilon,
                       {0, 0.1, 0.3});
      EXPECT_EQ(getSelection(11, decoder, size), setting.getBestBatchSize());
      EXPECT_EQ(getSelection(20, decoder, size), setting.getBestEpsilon());
      EXPECT_EQ(getSelection(35 + size, 0, decoder), setting.getBestBatchSize());
      EXPECT_EQ(getSelection(35 + size, 1, decoder), setting.getBestEpsilon());
    }
    for (const std::size_t variant : {0, 1}) {
      const Setting& setting = variant == 0 ? pointer : glimpses;
      expectStageTable(getTable(21 + 2 * size + variant), setting.withBestEpsilon(), &Setting::layers,
                       {1, 2});
      EXPECT_EQ(getSelection(29, variant, size), setting.getBestLayers());
      EXPECT_EQ(getSelection(35 + size, 2 + variant, 0), setting.getBestLayers());
    }
    expectStageTable(getTable(30 + size), attention.withBestEpsilon(), &Setting::layers, {1, 2});
    expectStageTable(getTable(48 + size), attention.withBestLayers(), &Setting::heads, {1, 2, 4});
    EXPECT_EQ(getSelection(34, 0, size), attention.getBestLayers());
    EXPECT_EQ(getSelection(35 + size, 4, 1), attention.getBestLayers());

    const std::array finalists{pointer, glimpses, attention, attention.with(&Setting::heads, 2),
                               attention.with(&Setting::heads, 4)};
    for (std::size_t row = 0; row < finalists.size(); ++row) {
      expectEmbeddingCells(getTable(39 + size), row, finalists[row].withBestLayers(), kTestLength);
      expectEmbeddingCells(getTable(43 + size), row, finalists[row].withBestLayers(), kSeconds);
    }
    const auto getComparisonCell = [&](std::size_t row) { return getTable(47).rows.at(row).at(1 + size); };
    for (std::size_t row = 0; row < kSolvers.size(); ++row)
      EXPECT_EQ(getComparisonCell(row).number, kCityCounts[size] + row);
    EXPECT_NEAR(getComparisonCell(5).number.value_or(0), kCityCounts[size] + kTestLength, 1e-9);
    EXPECT_NEAR(getComparisonCell(6).number.value_or(0), kCityCounts[size] + kTestGap, 1e-9);
    EXPECT_EQ(getComparisonCell(7).text, "self-attention, 2 heads");
    EXPECT_EQ(getComparisonCell(8).text, "conv");
  }
}

// They are also stored sweeps, which every later version must open.
TEST(ThesisStudy, PublishedScoresGiveThePublishedResults) {
  for (const char* name : {"thesis", "pairs"}) {
    const SweepDirectory sweep =
        SweepDirectory::open(testing::getSourceDirectory() / "resources" / "studies" / name);
    EXPECT_EQ(formatResultsCsv(sweep.readScheduleWithProgress()), readFile(sweep.getPath() / "results.csv"))
        << name;
  }
}

}  // namespace
}  // namespace tourlab
