#include "core/sweep/thesis_tables.h"

#include <algorithm>
#include <map>

#include "core/support/names.h"
#include "core/sweep/analysis.h"
#include "core/sweep/thesis_plan.h"

namespace tourlab {
namespace {

using S = ThesisSetting;
using Row = std::vector<ResultCell>;

constexpr auto kThesisCityCounts = std::to_array<std::string_view>({"10", "20", "50", "100"});

std::string formatDecoderName(const S& setting) { return setting.isPointer ? "pointer" : "self-attention"; }

std::string formatVariantName(const S& setting) {
  return setting.isPointer
             ? fmt::format("pointer, {} glimpses", setting.glimpses)
             : fmt::format("self-attention, {} head{}", setting.heads, setting.heads == "1" ? "" : "s");
}

ResultCell makeSelectionCell(const std::optional<S>& setting, S::Member member) {
  return {setting ? std::string((*setting).*member) : ""};
}

class ThesisTableBuilder {
 public:
  // Planning again reuses the existing runs, and returns the selections that led to them.
  ThesisTableBuilder(const SweepDirectory& sweep, SweepSchedule schedule)
      : sweep_(sweep), schedule_(std::move(schedule)), selections_(planThesisStudy(schedule_)) {}

  std::vector<ResultTable> buildTables() {
    for (const ThesisSelections& selections : selections_) addStages(selections);
    addSelectionTable(11, "batch-size", "batch size", &ThesisSelections::afterBatchSize, &S::batchSize);
    addSelectionTable(20, "epsilon", "ε", &ThesisSelections::afterEpsilon, &S::epsilon);
    addLayerSelectionTables();
    for (std::size_t i = 0; i < selections_.size(); i += 2) addSummaries(selections_[i], selections_[i + 1]);
    addComparison();
    std::vector<ResultTable> ordered;
    for (auto& [number, table] : tables_) {
      const auto cities = citiesByTableName_.find(table.name);
      completeCaption(
          table, schedule_,
          filterRuns(schedule_, cities == citiesByTableName_.end() ? "" : "cities=" + cities->second));
      ordered.push_back(std::move(table));
    }
    return ordered;
  }

 private:
  static constexpr int kUnnumbered = 100;

  // The thesis has `stride` tables for each number of cities, starting at table `first`.
  static int getTableNumber(int first, int stride, const S& setting) {
    const auto* size = std::ranges::find(kThesisCityCounts, setting.cities);
    return size == kThesisCityCounts.end()
               ? kUnnumbered
               : first + stride * static_cast<int>(size - kThesisCityCounts.begin());
  }

  ResultTable& addTable(int number, const std::string& name, const std::string& caption,
                        std::vector<std::string> columns, std::string_view cities = {}) {
    const bool isNumbered = number != kUnnumbered;
    ResultTable& table =
        tables_
            .emplace(
                number,
                ResultTable{
                    isNumbered ? fmt::format("table-4.{:02}-{}", number, name) : "table-" + name,
                    isNumbered ? fmt::format("After the thesis's Table 4.{}. {}", number, caption) : caption,
                    std::move(columns)})
            ->second;
    if (!cities.empty()) citiesByTableName_[table.name] = cities;
    return table;
  }

  RunSet findRuns(const S& setting, std::string_view embedding) const {
    return schedule_.findRuns(setting.makePointValues(embedding));
  }

  ResultCell makeCell(const RunSet& runs, SweepMetric metric) const {
    return SeedMean(schedule_, runs, metric).makeCell(getDecimalCount(metric));
  }

  std::vector<RunSet> groupByEmbedding(std::span<const S> settings) const {
    std::vector<RunSet> groups;
    for (const S& setting : settings) {
      for (const std::string_view embedding : kThesisEmbeddings)
        groups.push_back(findRuns(setting, embedding));
    }
    return groups;
  }

  void addStages(const ThesisSelections& selections) {
    const S& start = selections.initialSetting;
    const int offset = start.isPointer ? 0 : 1;
    const std::string decoder = formatDecoderName(start);
    addStage(getTableNumber(3 + offset, 2, start), "batch-size", decoder, start, &S::batchSize,
             kThesisBatchSizes);
    if (!selections.afterBatchSize) return;
    addStage(getTableNumber(12 + offset, 2, start), "epsilon", decoder, *selections.afterBatchSize,
             &S::epsilon, kThesisEpsilons);
    if (!selections.afterEpsilon) return;
    if (start.isPointer) {
      for (int i = 0; const std::string_view glimpses : kThesisGlimpses) {
        addStage(getTableNumber(21 + i++, 2, start), "rnn-layers",
                 fmt::format("pointer-glimpses-{}", glimpses),
                 selections.afterEpsilon->copyWith(&S::glimpses, glimpses), &S::layers, kThesisLayers);
      }
      return;
    }
    addStage(getTableNumber(30, 1, start), "rnn-layers", decoder, *selections.afterEpsilon, &S::layers,
             kThesisLayers);
    if (selections.afterLayers)
      addStage(kUnnumbered, "heads", decoder, *selections.afterLayers, &S::heads, kThesisHeads);
  }

  void addStage(int number, const std::string& key, const std::string& variant, const S& baseSetting,
                S::Member member, Values values) {
    ResultTable& table = addTable(
        number, fmt::format("{}-{}-{}", key, variant, baseSetting.cities),
        fmt::format("{} cities, {}: each embedding by {}.", baseSetting.cities,
                    member == &S::heads ? formatDecoderName(baseSetting) : formatVariantName(baseSetting),
                    key),
        {key, "measure"}, baseSetting.cities);
    table.columns.insert(table.columns.end(), kThesisEmbeddings.begin(), kThesisEmbeddings.end());
    std::vector<S> settings;
    for (const std::string_view value : values) settings.push_back(baseSetting.copyWith(member, value));
    const std::optional<std::size_t> winner = findSignificantBest(schedule_, groupByEmbedding(settings));
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const auto addRow = [&](std::string_view measure, const auto& makeEmbeddingCell) {
        Row& row = table.rows.emplace_back(Row{{std::string(values[i])}, {std::string(measure)}});
        for (const std::string_view embedding : kThesisEmbeddings)
          row.push_back(makeEmbeddingCell(embedding));
      };
      for (const SweepMetric metric :
           {SweepMetric::TrainLength, SweepMetric::TestLength, SweepMetric::TestGap, SweepMetric::Seconds}) {
        addRow(getEnumName(kSweepMetricNames, metric),
               [&](auto embedding) { return makeCell(findRuns(settings[i], embedding), metric); });
        if (metric == SweepMetric::TestGap && winner && *winner / kThesisEmbeddings.size() == i)
          table.rows.back()[2 + *winner % kThesisEmbeddings.size()].isWinner = true;
      }
      if (member != &S::epsilon || i == 0) continue;
      const auto getEpsilonLength = [&](const RunScores& scores) {
        const auto length = scores.measurements.find(makeEpsilonMeasurementName(values[i]));
        return length == scores.measurements.end() ? std::nullopt : std::optional(length->second);
      };
      for (const std::size_t trained : {i, std::size_t{0}}) {
        addRow(trained == i ? "ε-greedy length" : "the same, trained at 0", [&](auto embedding) {
          return SeedMean(schedule_, findRuns(settings[trained], embedding), getEpsilonLength).makeCell(3);
        });
      }
    }
  }

  ResultTable& addTableByCityCount(int number, const std::string& name, const std::string& caption,
                                   const std::string& first) {
    ResultTable& table = addTable(number, name, caption, {first});
    for (std::size_t i = 0; i < selections_.size(); i += 2)
      table.columns.push_back(fmt::format("{} cities", selections_[i].initialSetting.cities));
    return table;
  }

  Row makeSelectionRow(const std::string& label, bool isPointer, std::optional<S> ThesisSelections::* choice,
                       S::Member member) const {
    Row row{{label}};
    for (const ThesisSelections& selections : selections_) {
      if (selections.initialSetting.isPointer == isPointer)
        row.push_back(makeSelectionCell(selections.*choice, member));
    }
    return row;
  }

  void addSelectionTable(int number, const std::string& name, const std::string& parameterLabel,
                         std::optional<S> ThesisSelections::* choice, S::Member member) {
    addTableByCityCount(number, "chosen-" + name, fmt::format("The {} chosen on validation.", parameterLabel),
                        "decoder")
        .rows = {makeSelectionRow("pointer", true, choice, member),
                 makeSelectionRow("self-attention", false, choice, member)};
  }

  void addLayerSelectionTables() {
    addTableByCityCount(29, "chosen-rnn-layers-pointer", "The pointer's LSTM layers chosen on validation.",
                        "decoder")
        .rows = {makeSelectionRow("pointer, 0 glimpses", true, &ThesisSelections::afterLayers, &S::layers),
                 makeSelectionRow("pointer, 3 glimpses", true, &ThesisSelections::withGlimpses, &S::layers)};
    addTableByCityCount(34, "chosen-rnn-layers-self-attention",
                        "Self-attention's LSTM layers chosen on validation.", "decoder")
        .rows = {
        makeSelectionRow("self-attention, 1 head", false, &ThesisSelections::afterLayers, &S::layers)};
  }

  // The best setting of each variant of the decoders.
  static std::vector<S> listFinalSettings(const ThesisSelections& pointer,
                                          const ThesisSelections& attention) {
    std::vector<S> settings;
    if (pointer.afterLayers) settings.push_back(*pointer.afterLayers);
    if (pointer.withGlimpses) settings.push_back(*pointer.withGlimpses);
    for (const std::string_view heads : kThesisHeads) {
      if (attention.afterLayers) settings.push_back(attention.afterLayers->copyWith(&S::heads, heads));
    }
    return settings;
  }

  void addSummaries(const ThesisSelections& pointer, const ThesisSelections& attention) {
    const S& start = pointer.initialSetting;
    addTable(getTableNumber(35, 1, start), fmt::format("chosen-settings-{}", start.cities),
             fmt::format("{} cities: the settings chosen on validation.", start.cities),
             {"setting", "pointer", "self-attention"}, start.cities)
        .rows = {{{"batch size"},
                  makeSelectionCell(pointer.afterBatchSize, &S::batchSize),
                  makeSelectionCell(attention.afterBatchSize, &S::batchSize)},
                 {{"ε"},
                  makeSelectionCell(pointer.afterEpsilon, &S::epsilon),
                  makeSelectionCell(attention.afterEpsilon, &S::epsilon)},
                 {{"LSTM layers, 0 glimpses"}, makeSelectionCell(pointer.afterLayers, &S::layers), {}},
                 {{"LSTM layers, 3 glimpses"}, makeSelectionCell(pointer.withGlimpses, &S::layers), {}},
                 {{"LSTM layers, 1 head"}, {}, makeSelectionCell(attention.afterLayers, &S::layers)}};
    const std::vector<S> settings = listFinalSettings(pointer, attention);
    if (settings.empty()) return;
    const std::vector<RunSet> groups = groupByEmbedding(settings);
    const std::optional<std::size_t> winner = findSignificantBest(schedule_, groups);
    for (const bool isTime : {false, true}) {
      ResultTable& table =
          addTable(getTableNumber(isTime ? 43 : 39, 1, start),
                   fmt::format("{}-{}", isTime ? "time" : "summary", start.cities),
                   fmt::format("{} cities: the {} of each decoder and embedding at its chosen settings.",
                               start.cities, isTime ? "training time in seconds" : "test length"),
                   {"decoder"}, start.cities);
      table.columns.insert(table.columns.end(), kThesisEmbeddings.begin(), kThesisEmbeddings.end());
      for (std::size_t i = 0; i < groups.size(); ++i) {
        if (i % kThesisEmbeddings.size() == 0)
          table.rows.push_back({{formatVariantName(settings[i / kThesisEmbeddings.size()])}});
        table.rows.back().push_back(
            makeCell(groups[i], isTime ? SweepMetric::Seconds : SweepMetric::TestLength));
        table.rows.back().back().isWinner = winner == i;
      }
    }
  }

  void addComparison() {
    ResultTable& table = addTableByCityCount(
        47, "solvers",
        "Mean test length of the classical solvers, and of the policy that was best on validation.",
        "method");
    for (const Solver solver :
         {Solver::Exact, Solver::Lk, Solver::TwoOpt, Solver::Insertion, Solver::Nearest}) {
      Row& row = table.rows.emplace_back(Row{{std::string(getEnumName(kSolverNames, solver))}});
      for (std::size_t i = 0; i < selections_.size(); i += 2)
        row.push_back(ResultCell::fromNumber(
            sweep_.readScores(makeSolverScoresName(solver, selections_[i].initialSetting.cities)).testLength,
            3));
    }
    std::array<Row, 4> best{Row{{"best policy"}}, Row{{"its gap (%)"}}, Row{{"its decoder"}},
                            Row{{"its embedding"}}};
    for (std::size_t i = 0; i < selections_.size(); i += 2) {
      const std::vector<S> settings = listFinalSettings(selections_[i], selections_[i + 1]);
      const std::vector<RunSet> groups = groupByEmbedding(settings);
      for (Row& row : best) row.emplace_back();
      const std::optional<std::size_t> first = findBestGroup(schedule_, groups);
      if (!first) continue;
      best[0].back() = makeCell(groups[*first], SweepMetric::TestLength);
      best[1].back() = makeCell(groups[*first], SweepMetric::TestGap);
      best[2].back().text = formatVariantName(settings[*first / kThesisEmbeddings.size()]);
      best[3].back().text = kThesisEmbeddings.at(*first % kThesisEmbeddings.size());
    }
    table.rows.insert(table.rows.end(), best.begin(), best.end());
  }

  const SweepDirectory& sweep_;
  SweepSchedule schedule_;
  std::vector<ThesisSelections> selections_;
  std::multimap<int, ResultTable> tables_;
  std::map<std::string, std::string> citiesByTableName_;  // for the tables of one number of cities
};

}  // namespace

std::vector<ResultTable> makeThesisTables(const SweepDirectory& sweep, const SweepSchedule& schedule) {
  return ThesisTableBuilder(sweep, schedule).buildTables();
}

std::string makeSolverScoresName(Solver solver, std::string_view cities) {
  return fmt::format("solver={},cities={}", getEnumName(kSolverNames, solver), cities);
}

}  // namespace tourlab
