#pragma once

#include <cstdint>
#include <string>

#include "core/config/embedding_kind.h"
#include "core/problem/generators.h"
#include "core/support/parallel.h"

// The defaults in this file are the preset `thesis-pointer`. parameter_table.cpp gives each field's key,
// meaning and range, and the name of each enumerator, by position.

namespace tourlab {

enum class Architecture : std::uint8_t { EncoderDecoder, StepEncoder };
enum class DecoderKind : std::uint8_t { Pointer, SelfAttention };
enum class BaselineKind : std::uint8_t { Critic, TdCritic, MovingAverage, GreedyRollout, Shared };
enum class LossKind : std::uint8_t { Reinforce, Preference };
enum class Normalisation : std::uint8_t { Layer, Instance, Affine };
enum class InputScaling : std::uint8_t { BoundingBox, UnitSquare };
enum class OptimiserKind : std::uint8_t { Adam, Muon };
enum class Selection : std::uint8_t { Stochastic, EpsilonGreedy };
enum class Schedule : std::uint8_t { Constant, Linear, Cosine, Trapezoid };
enum class ReferenceSolver : std::uint8_t { Lk, Exact };
enum class Device : std::uint8_t { Cpu, Cuda };
enum class Kernels : std::uint8_t { Fused, Aten };
enum class Precision : std::uint8_t { Float32, Bfloat16 };

/// The source of a run's initial weights: the seed, a checkpoint, or a checkpoint trained by imitation.
enum class WeightInitialisation : std::uint8_t { Seed, Fork, ImitationFork };

/// A file or a directory of instances that replaces the generator.
struct DataSource {
  std::string path = {};  ///< absolute; empty for the generator
  std::string hash = {};  ///< of the content; empty until a run is created

  bool isSet() const { return !path.empty(); }
  bool operator==(const DataSource&) const = default;
};

/// The instances that a run trains on.
struct ProblemConfig {
  std::int64_t cityCount = 20;
  std::int64_t minCities = 0;  ///< 0: every step uses `cityCount`
  Distribution distribution = Distribution::Uniform;
  DataSource trainData = {};

  bool operator==(const ProblemConfig&) const = default;

  /// The name of the distribution, or of the file or directory of `trainData`.
  std::string formatSourceName() const {
    return trainData.isSet() ? trainData.path.substr(trainData.path.rfind('/') + 1)
                             : std::string(kDistributionNames[static_cast<std::size_t>(distribution)]);
  }
};

/// The policy network. A policy and its layers read no other part of the config.
struct ModelConfig {
  Architecture architecture = Architecture::EncoderDecoder;
  EmbeddingKind embedding = EmbeddingKind::Conv;
  std::int64_t kernelSize = 1;
  double dropout = 0.1;
  std::int64_t width = 128;
  std::int64_t encoderLayers = 0;
  std::int64_t stepLayers = 6;
  std::int64_t nearCityCount = 14;
  std::int64_t feedForward = 0;  ///< 0: see `getFeedForwardWidth`
  Normalisation normalisation = Normalisation::Layer;
  std::int64_t rnnLayers = 1;
  DecoderKind decoder = DecoderKind::Pointer;
  std::int64_t glimpses = 0;
  bool residualGlimpse = true;
  std::int64_t heads = 4;
  std::int64_t decoderFeedForward = 0;
  bool decoderBias = false;
  double scoreClip = 10;
  bool distancePrior = false;
  bool localView = false;
  bool graphContext = false;
  bool learnedStart = false;
  InputScaling inputScaling = InputScaling::BoundingBox;

  bool operator==(const ModelConfig&) const = default;

  bool isStepEncoder() const { return architecture == Architecture::StepEncoder; }
  bool isEncoderDecoder() const { return architecture == Architecture::EncoderDecoder; }
  /// The number of layers that attend between all pairs of cities.
  std::int64_t getEncoderLayerCount() const { return isEncoderDecoder() ? encoderLayers : 0; }
  bool uses(DecoderKind kind) const { return isEncoderDecoder() && decoder == kind; }
  bool usesKernelSize() const { return isEncoderDecoder() && getEmbeddingInfo(embedding).usesKernelSize; }
  bool usesDropout() const { return isEncoderDecoder() && getEmbeddingInfo(embedding).usesDropout; }
  bool usesLocalView() const { return distancePrior && localView; }
  bool usesEndpointContext() const { return isEncoderDecoder() && rnnLayers == 0; }
  InputScaling getInputScaling() const {
    return isEncoderDecoder() ? inputScaling : InputScaling::BoundingBox;
  }
  bool usesHeads() const {
    return isStepEncoder() || encoderLayers > 0 || decoder == DecoderKind::SelfAttention;
  }
  std::int64_t getFeedForwardWidth() const {
    return feedForward > 0 ? feedForward : (isStepEncoder() ? 2 : 4) * width;
  }
};

/// The loss, the baseline, the optimiser and exploration.
struct LearningConfig {
  double imitationFraction = 0;
  std::int64_t expertKickCount = 3;
  std::int64_t maxLabelCities = 0;  ///< 0: `ProblemConfig::cityCount`
  double labelKicksPerCity = 0.25;
  double labelReuse = 4;
  LossKind loss = LossKind::Reinforce;
  double preferenceScale = 0.1;
  BaselineKind baseline = BaselineKind::Critic;
  std::int64_t batchSize = 128;
  std::int64_t rollouts = 1;  ///< 0: one from every city
  OptimiserKind optimiser = OptimiserKind::Adam;
  double learningRate = 2e-3;
  double muonLearningRate = 5e-3;
  double criticLearningRate = 1e-3;
  Schedule schedule = Schedule::Linear;
  std::int64_t warmupSteps = 20;
  double gradientClip = 2;
  double entropyBonus = 0.01;
  bool normaliseAdvantage = true;
  Selection selection = Selection::Stochastic;
  double epsilon = 0;
  double epsilonDecay = 0.999;
  double discount = 1;
  double tdLambda = 0.9;
  double averageDecay = 0.8;
  std::int64_t baselineUpdateInterval = 100;

  bool operator==(const LearningConfig&) const = default;

  /// The number of rollouts for an instance of `cityCount` cities.
  std::int64_t getRolloutCount(std::int64_t cityCount) const { return rollouts > 0 ? rollouts : cityCount; }
  /// Whether any part of the budget goes to reinforcement learning.
  bool usesReinforcement() const { return imitationFraction < 1; }
  bool uses(LossKind kind) const { return usesReinforcement() && loss == kind; }
  bool uses(BaselineKind kind) const { return uses(LossKind::Reinforce) && baseline == kind; }
  bool usesCritic() const { return uses(BaselineKind::Critic) || uses(BaselineKind::TdCritic); }
};

/// The budget and early stopping. A limit of 0 is disabled.
struct StoppingConfig {
  std::int64_t steps = 3000;
  double seconds = 0;
  std::int64_t patience = 0;
  double minDeltaPercent = 0.1;

  bool operator==(const StoppingConfig&) const = default;
};

/// Validation during a run, and the test at its end.
struct EvaluationConfig {
  std::int64_t validationInterval = 50;
  std::int64_t validationSize = 256;
  std::int64_t testSize = 1000;
  std::int64_t testSeed = 1234;
  ReferenceSolver reference = ReferenceSolver::Lk;
  DataSource validationData = {};
  DataSource testData = {};

  bool operator==(const EvaluationConfig&) const = default;

  bool usesValidation() const { return validationInterval > 0; }
};

/// How and where a run executes.
struct RuntimeConfig {
  std::int64_t checkpointInterval = 250;
  std::int64_t seed = 1;
  std::int64_t threads = 0;  ///< 0: every core
  Device device = Device::Cpu;
  Kernels kernels = Kernels::Fused;
  Precision precision = Precision::Float32;
  bool writesTensorBoard = false;

  bool operator==(const RuntimeConfig&) const = default;

  int getThreadCount() const { return ExecutionContext{static_cast<int>(threads)}.getThreadCount(); }
};

/// Every parameter of a run. The keys of config files and flags are flat, whatever the grouping here.
struct Config {
  std::string preset = "thesis-pointer";
  WeightInitialisation weightInitialisation = WeightInitialisation::Seed;
  ProblemConfig problem = {};
  ModelConfig model = {};
  LearningConfig learning = {};
  StoppingConfig stopping = {};
  EvaluationConfig evaluation = {};
  RuntimeConfig runtime = {};

  bool operator==(const Config&) const = default;

  std::int64_t getMaxRolloutCount() const { return learning.getRolloutCount(problem.cityCount); }
  /// The data that validation instances are taken from; it is not set if they are generated.
  const DataSource& getValidationSource() const {
    return evaluation.validationData.isSet() ? evaluation.validationData : problem.trainData;
  }
  const DataSource& getTestSource() const {
    return evaluation.testData.isSet() ? evaluation.testData : problem.trainData;
  }
  /// Whether imitation steps learn from single states of labelled tours, rather than from whole tours.
  bool usesLabels() const { return model.isStepEncoder() && learning.imitationFraction > 0; }
  /// Whether imitation contributes to the weights, in this run or in the run that it was forked from.
  bool usesImitation() const {
    return learning.imitationFraction > 0 || weightInitialisation == WeightInitialisation::ImitationFork;
  }
};

}  // namespace tourlab
