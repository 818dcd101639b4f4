#pragma once

#include <vector>

#include "core/config/parameters.h"
#include "core/config/presets.h"

namespace tourlab {

/// A change to one parameter during a run.
struct Edit {
  std::int64_t afterStep = 0;  ///< step `afterStep + 1` is the first to use the value
  const Parameter* parameter = nullptr;
  double value = 0;  ///< as in Parameter::Field

  bool operator==(const Edit&) const = default;
};

/// The complete specification of a run: its initial config and its edits.
class Plan {
 public:
  /// A config converts to a plan with no edits.
  Plan(Config start = {}) : initialConfig_(std::move(start)) {}  // NOLINT(google-explicit-constructor)

  const Config& getInitialConfig() const { return initialConfig_; }
  /// Sorted by step.
  const std::vector<Edit>& getEdits() const { return edits_; }

  /// Returns the config of `stepNumber`, counted from 1.
  Config getConfigAt(std::int64_t stepNumber) const;
  Config getFinalConfig() const;

  /// Returns ε at `stepNumber`. The decay restarts at each edit of `epsilon`, so the next step uses the
  /// edited value exactly.
  double computeEpsilon(std::int64_t stepNumber) const;

  /// Returns the first step of each stage. A stage is a range of steps with one value of `cities`, and has
  /// its own validation set.
  std::vector<std::int64_t> listStageStarts() const;
  /// Returns the first step of the stage that contains `stepNumber`.
  std::int64_t findStageStart(std::int64_t stepNumber) const;

  /// Applies `changes` from step `afterStep + 1` on, and removes later edits of the same parameters. Throws
  /// InputError, naming the key, for an invalid value or a parameter that is not live. It does not call
  /// `checkConfig`.
  void addEdits(std::int64_t afterStep, const Settings& changes);
  /// Returns a plan with the initial config `start` and this plan's edits, except those of the keys in
  /// `overridden`.
  Plan replaceInitialConfig(Config start, const Settings& overridden) const;

  /// Calls `check(config)` for the initial config and for the config after each edit.
  void checkEachConfig(void (*check)(const Config&)) const;

  bool operator==(const Plan&) const = default;

 private:
  Config initialConfig_;
  std::vector<Edit> edits_;
};

/// An edit with its values formatted for display.
struct EditRecord {
  std::int64_t afterStep;
  std::string key;
  std::string oldValue;
  std::string newValue;
};
std::vector<EditRecord> describeEdits(const Plan& plan);

/// Returns the used fraction of the step budget or of the time budget, whichever is greater.
double computeBudgetFraction(const StoppingConfig& config, std::int64_t steps, double seconds);

}  // namespace tourlab
