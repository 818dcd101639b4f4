#pragma once

#include <memory>
#include <optional>
#include <stdexcept>

#include "core/config/plan.h"
#include "core/neural/model.h"
#include "core/support/error.h"

namespace tourlab {

struct StepResult {
  double trainLength = 0;
  double actorLoss = 0;
  std::optional<double> criticLoss;
  double entropy = 0;       ///< of one action, in nats
  double gradientNorm = 0;  ///< the policy's, before clipping
};

/// The loss or its gradient is NaN or infinite. The step that throws this changes no weight.
class Diverged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A step does not fit in the GPU's memory. The message names a batch size that does. No weight has changed.
class OutOfDeviceMemory : public InputError {
 public:
  using InputError::InputError;
};

struct UpdateRecord;

namespace neural {
class Operations;
}

/// A policy in training, with its baseline and optimisers. It is not thread-safe.
class Learner {
 public:
  /// Starts from the weights of `origin`, if given. Throws InputError, naming a parameter, if
  /// `checkTrainable` or `checkForkable` does. `operations`, if not null, replaces the backend that `plan`
  /// selects.
  explicit Learner(const Plan& plan, const std::optional<Model>& origin = {},
                   const neural::Operations* operations = nullptr);
  ~Learner();

  /// `plan` must be the current plan with more edits.
  void setPlan(const Plan& plan);

  /// Runs training step `stepNumber`, counted from 1, with the learning rates multiplied by
  /// `learningRateScale`. It is an imitation step if `budgetFraction` is below `taught-share`. If `record` is
  /// not null, it receives what the step did.
  StepResult trainStep(std::int64_t stepNumber, double learningRateScale, double budgetFraction = 0,
                       UpdateRecord* record = nullptr);

  /// Returns a copy of the current policy and critic.
  Model getSnapshot() const;

  /// Returns all the state that later steps depend on. The file also loads as a Model.
  TensorFile save() const;
  void restore(const TensorFile& file);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tourlab
