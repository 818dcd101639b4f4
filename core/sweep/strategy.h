#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/result_table.h"
#include "core/run/run_directory.h"
#include "core/support/parallel.h"
#include "core/sweep/sweep_directory.h"

namespace tourlab {

/// How a strategy covers its axes. The analysis uses it to decide which groups of runs are comparable.
enum class SweepDesign : std::uint8_t {
  FullFactorial,  ///< every combination of the axis values
  Sampled,        ///< `SweepSpec::sampleCount` combinations
  Adaptive,       ///< later stages depend on earlier scores, so more seeds can replace their runs
};

struct StrategyTraits {
  /// The value of `--study` and of `study` in sweep.toml; empty for grid and random search.
  std::string_view study = {};
  std::string_view title = {};
  SweepDesign design = SweepDesign::FullFactorial;
  /// If set, the key of the only axis. Its own flag then takes a list, which `--resume` can extend.
  std::string_view flagAxis = {};
  /// The keys whose values an adaptive strategy selects. Comparisons hold them at their best values.
  std::vector<std::string_view> selectedKeys = {};
  Settings defaultSettings = {};  ///< they may include a list for `flagAxis`
  std::int64_t defaultSeedCount = 1;
  /// The keys that `measureRun` returns, which become columns of results.csv.
  std::vector<std::string> measurementNames = {};
  bool hasTables = false;
};

/// Decides which runs a sweep trains, and what it measures and reports beyond the standard scores. To add
/// one, define its class and factory function in a new file, and list the function in strategy.cpp.
class SweepStrategy {
 public:
  explicit SweepStrategy(StrategyTraits traits) : traits_(std::move(traits)) {}
  virtual ~SweepStrategy() = default;

  const StrategyTraits& getTraits() const { return traits_; }

  /// Throws InputError if the spec violates a requirement of this strategy.
  virtual void checkSpec(const SweepSpec& /*spec*/) const {}

  /// Adds stages and their points to an empty schedule. The result must depend only on the spec and the
  /// scores, and the first stage only on the spec, because every process plans the sweep for itself.
  virtual void planStages(SweepSchedule& schedule) const = 0;

  /// A sentence on the points that the spec requests and the outline lacks; empty if there are none.
  virtual std::string describeOmittedPoints(const SweepSchedule& /*outline*/) const { return {}; }

  /// Called once a run has been tested. The result is stored in its scores.
  virtual std::map<std::string, double> measureRun(const RunDirectory& /*run*/,
                                                   const ExecutionContext& /*context*/) const {
    return {};
  }

  /// Called whenever all runs have ended, to store further scores that the tables need.
  virtual void measureSweep(const SweepDirectory& /*sweep*/, const ExecutionContext& /*context*/) const {}

  /// The tables for the scores so far, which tables.md, the window and the export show.
  virtual std::vector<ResultTable> makeTables(const SweepDirectory& /*sweep*/,
                                              const SweepSchedule& /*schedule*/) const {
    return {};
  }

 private:
  StrategyTraits traits_;
};

const std::vector<std::unique_ptr<const SweepStrategy>>& listStrategies();
std::vector<std::string_view> listStudyNames();

/// Throws InputError, listing the valid names, if there is no such study.
const SweepStrategy& findStudy(std::string_view name);
/// Throws InputError if no strategy has the spec's `study` and agrees with its `sampleCount`.
const SweepStrategy& findStrategy(const SweepSpec& spec);

/// A spec of `strategy` with `settings`, completed by its defaults. The caller adds any axes and the seeds.
SweepSpec makeStrategySpec(const SweepStrategy& strategy, Settings settings);

/// The tables that the sweep's strategy supplies; none for a grid or random search.
std::vector<ResultTable> makeStrategyTables(const SweepDirectory& sweep, const SweepSchedule& schedule);

}  // namespace tourlab
