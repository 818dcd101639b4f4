#pragma once

#include "core/config/config.h"
#include "core/problem/instance.h"

namespace tourlab {

/// Returns the number of values in a model checkpoint: the tensors of the policy, and of the critic if it is
/// used.
double countCheckpointWeights(const Config& config);

/// Returns an upper estimate of the memory that training uses, in bytes.
double estimateTrainingBytes(const Config& config);

/// Throws InputError, with the cause, if this build or this machine lacks `device`.
void checkDevice(Device device);

/// Throws InputError, starting with a parameter's key, if `config` is invalid, or if this machine lacks the
/// device, the memory or the threads to train it.
void checkTrainable(const Config& config);

/// Returns a rough estimate of the duration of one training step on a current CPU, in seconds.
double estimateStepSeconds(const Config& config);

/// Throws InputError, starting with a parameter's key, if a run of `config` could not start from the
/// weights of a model of `origin`.
void checkForkable(const Config& config, const Config& origin);

/// Throws InputError, with the cause, if a policy with the architecture `model` cannot solve `instance`.
void checkPolicyInput(const ModelConfig& model, const Instance& instance);

}  // namespace tourlab
