#include <algorithm>
#include <array>
#include "core/config/parameters.h"

namespace tourlab {
namespace {

using Type = Parameter::Type;
using Field = Parameter::Field;
using Role = ParameterRole;

struct Accessors {
  double (*get)(const Config&);
  void (*set)(Config&, double);
};

template <class Value>
void assignNumber(Value& member, double value) {
  member = static_cast<Value>(value);
}

// Makes the Accessors of `member`, an expression in terms of a Config named `config`.
#define FIELD(member)                                                     \
  Accessors {                                                             \
    [](const Config& config) { return static_cast<double>(member); },     \
        [](Config& config, double value) { assignNumber(member, value); } \
  }

// Makes a predicate of `condition`, an expression in terms of a Config named `config`.
#define APPLIES_IF(condition) [](const Config& config) { return condition; }

// Makes the Field of `member`, a DataSource in a Config named `config`.
#define PATH_FIELD(member)                                                   \
  makePath([](const Config& config) -> const DataSource& { return member; }, \
           [](Config& config, const DataSource& source) { (member) = source; })

Field makePath(decltype(Field::getSource) getSource, decltype(Field::setSource) setSource) {
  return {Type::Path, 0,         0,        {}, [](const Config&) { return 0.0; }, [](Config&, double) {},
          false,      getSource, setSource};
}

Field makeInteger(Accessors accessors, double min, double max) {
  return {Type::Integer, min, max, {}, accessors.get, accessors.set};
}

Field makeReal(Accessors accessors, double min, double max) {
  return {Type::Real, min, max, {}, accessors.get, accessors.set};
}

Field makeFlag(Accessors accessors) {
  static constexpr auto kFlagNames = std::to_array<std::string_view>({"false", "true"});
  return {Type::Flag, 0, 1, kFlagNames, accessors.get, accessors.set};
}

Field makeChoice(Accessors accessors, EnumNames names) {
  return {Type::Choice, 0, static_cast<double>(names.size() - 1), names, accessors.get, accessors.set};
}

Field makeLive(Field field) {
  field.isLive = true;
  return field;
}

Field makeSubsampled(Field field) {
  field.isSubsampled = true;
  return field;
}

constexpr auto kEmbeddingNames = [] {
  std::array<std::string_view, kEmbeddingInfos.size()> keys;
  std::ranges::transform(kEmbeddingInfos, keys.begin(), &EmbeddingInfo::key);
  return keys;
}();
constexpr auto kArchitectureNames = std::to_array<std::string_view>({"encoder-decoder", "step-encoder"});
constexpr auto kDecoderNames = std::to_array<std::string_view>({"pointer", "self-attention"});
constexpr auto kBaselineNames =
    std::to_array<std::string_view>({"critic", "td-critic", "moving-average", "greedy-rollout", "shared"});
constexpr auto kLossNames = std::to_array<std::string_view>({"reinforce", "preference"});
constexpr auto kNormalisationNames = std::to_array<std::string_view>({"layer", "instance", "affine"});
constexpr auto kInputScalingNames = std::to_array<std::string_view>({"bounding-box", "unit-square"});
constexpr auto kOptimiserNames = std::to_array<std::string_view>({"adam", "muon"});
constexpr auto kSelectionNames = std::to_array<std::string_view>({"stochastic", "epsilon-greedy"});
constexpr auto kScheduleNames =
    std::to_array<std::string_view>({"constant", "linear", "cosine", "trapezoid"});
constexpr auto kReferenceSolverNames = std::to_array<std::string_view>({"lk", "exact"});
constexpr auto kDeviceNames = std::to_array<std::string_view>({"cpu", "cuda"});
constexpr auto kKernelNames = std::to_array<std::string_view>({"fused", "aten"});
constexpr auto kPrecisionNames = std::to_array<std::string_view>({"float32", "bfloat16"});

constexpr double kMaxSteps = 1e9;

// Whether any training step runs rollouts.
bool buildsTours(const Config& config) { return !config.usesLabels() || config.learning.usesReinforcement(); }

std::vector<Parameter> makeParameterTable() {
  // clang-format off
  return {
    {"Problem", Role::Experiment, "cities", "Cities",
     makeLive(makeInteger(FIELD(config.problem.cityCount), 4, 10'000)),
     "The number of cities in each training instance; the trained policy accepts any number."},
    {"Problem", Role::Experiment, "least-cities", "Minimum cities",
     makeLive(makeInteger(FIELD(config.problem.minCities), 0, 10'000)),
     "If not 0, each training step draws its number of cities uniformly from this value to cities."},
    {"Problem", Role::Experiment, "distribution", "Distribution",
     makeChoice(FIELD(config.problem.distribution), kDistributionNames),
     "The distribution of the training, validation and test cities in the unit square.",
     APPLIES_IF(!config.problem.trainData.isSet())},
    {"Problem", Role::Experiment, "train-data", "Training data",
     makeSubsampled(PATH_FIELD(config.problem.trainData)),
     "A file or a directory of instances to train on, in place of the generator. Larger instances are subsampled to cities, and supplied tours are imitation labels."},

    {"Model", Role::Architecture, "architecture", "Architecture",
     makeChoice(FIELD(config.model.architecture), kArchitectureNames),
     "Whether the cities are encoded once (encoder-decoder), or the remaining problem is encoded again at every step (step-encoder)."},
    {"Model", Role::Architecture, "embedding", "Embedding",
     makeChoice(FIELD(config.model.embedding), kEmbeddingNames),
     "The map from coordinates to city vectors; a convolution wider than 1 depends on the order of the cities.",
     APPLIES_IF(config.model.isEncoderDecoder())},
    {"Model", Role::Architecture, "kernel-size", "Kernel size",
     makeInteger(FIELD(config.model.kernelSize), 1, 15),
     "The kernel size of the conv embedding, along the list of cities; an odd number.",
     APPLIES_IF(config.model.usesKernelSize())},
    {"Model", Role::Experiment, "dropout", "Dropout",
     makeReal(FIELD(config.model.dropout), 0, 0.9),
     "The fraction of the deep-conv embedding's features that are zeroed in training.",
     APPLIES_IF(config.model.usesDropout())},
    {"Model", Role::Architecture, "width", "Width",
     makeInteger(FIELD(config.model.width), 4, 2048),
     "The dimension of each city vector or token, and of the decoder's context."},
    {"Model", Role::Architecture, "encoder-layers", "Encoder layers",
     makeInteger(FIELD(config.model.encoderLayers), 0, 24),
     "The number of self-attention layers over all pairs of cities, run once before decoding.",
     APPLIES_IF(config.model.isEncoderDecoder())},
    {"Model", Role::Architecture, "step-layers", "Step encoder layers",
     makeInteger(FIELD(config.model.stepLayers), 1, 48),
     "The number of self-attention layers over the tokens of each step.",
     APPLIES_IF(config.model.isStepEncoder())},
    {"Model", Role::Architecture, "near-cities", "Near cities",
     makeInteger(FIELD(config.model.nearCityCount), 2, 64),
     "The number of nearest unvisited cities that have a token each; the policy selects among them.",
     APPLIES_IF(config.model.isStepEncoder())},
    {"Model", Role::Architecture, "feed-forward", "Feed-forward width",
     makeInteger(FIELD(config.model.feedForward), 0, 8192),
     "The hidden width of each encoder layer's feed-forward network; 0 means four times width, or twice in the step encoder.",
     APPLIES_IF(config.model.isStepEncoder() || config.model.encoderLayers > 0)},
    {"Model", Role::Architecture, "normalisation", "Normalisation",
     makeChoice(FIELD(config.model.normalisation), kNormalisationNames),
     "Whether the encoder normalises each city vector (layer), each feature over an instance's cities (instance), or only scales and shifts each feature, as batch norm with stored statistics does (affine).",
     APPLIES_IF(config.model.getEncoderLayerCount() > 0)},
    {"Model", Role::Architecture, "rnn-layers", "LSTM layers",
     makeInteger(FIELD(config.model.rnnLayers), 0, 3),
     "The number of LSTM layers over the partial tour; with 0, the context comes from the first and the current city.",
     APPLIES_IF(config.model.isEncoderDecoder())},
    {"Model", Role::Architecture, "decoder", "Decoder",
     makeChoice(FIELD(config.model.decoder), kDecoderNames),
     "How the context scores the unvisited cities: an additive pointer, or multi-head attention.",
     APPLIES_IF(config.model.isEncoderDecoder())},
    {"Model", Role::Architecture, "glimpses", "Glimpses",
     makeInteger(FIELD(config.model.glimpses), 0, 64),
     "Rounds of attention over the unvisited cities that refine the context before the pointer's scores. "
     "Several glimpses train better with a larger entropy-bonus.",
     APPLIES_IF(config.model.uses(DecoderKind::Pointer))},
    {"Model", Role::Architecture, "glimpse-keeps-state", "Residual glimpse",
     makeFlag(FIELD(config.model.residualGlimpse)),
     "Adds the output of a glimpse or of the heads to the context; if false it replaces the context, and training is slower.",
     APPLIES_IF(config.model.isEncoderDecoder() && (config.model.decoder == DecoderKind::SelfAttention || config.model.glimpses > 0))},
    {"Model", Role::Architecture, "heads", "Heads",
     makeInteger(FIELD(config.model.heads), 1, 64),
     "The number of attention heads in the encoder and the self-attention decoder; it must divide width.",
     APPLIES_IF(config.model.usesHeads())},
    {"Model", Role::Architecture, "decoder-feed-forward", "Decoder feed-forward width",
     makeInteger(FIELD(config.model.decoderFeedForward), 0, 8192),
     "The hidden width of a feed-forward network between the decoder's attention and its scores; 0 means none.",
     APPLIES_IF(config.model.uses(DecoderKind::SelfAttention))},
    {"Model", Role::Architecture, "decoder-bias", "Decoder bias",
     makeFlag(FIELD(config.model.decoderBias)),
     "Gives the decoder's output projection a bias, as POMO's authors do; it costs one more matrix product at every step.",
     APPLIES_IF(config.model.uses(DecoderKind::SelfAttention))},
    {"Model", Role::Experiment, "score-clip", "Score clip",
     makeLive(makeReal(FIELD(config.model.scoreClip), 0, 1000)),
     "C in the logits C·tanh(score), which bounds the policy's confidence; 0 disables clipping."},
    {"Model", Role::Architecture, "distance-prior", "Distance prior",
     makeFlag(FIELD(config.model.distancePrior)),
     "Adds a learned distance penalty to every attention head and to the final scores.",
     APPLIES_IF(config.model.isEncoderDecoder())},
    {"Model", Role::Architecture, "local-view", "Local view",
     makeFlag(FIELD(config.model.localView)),
     "Adds features of the offsets between cities, in units that do not depend on the number of cities.",
     APPLIES_IF(config.model.isEncoderDecoder() && config.model.distancePrior)},
    {"Model", Role::Architecture, "graph-context", "Graph context",
     makeFlag(FIELD(config.model.graphContext)),
     "Adds a projection of the mean city vector to the decoder's context.",
     APPLIES_IF(config.model.usesEndpointContext())},
    {"Model", Role::Architecture, "learned-start", "Learned start",
     makeFlag(FIELD(config.model.learnedStart)),
     "The decoder selects the first city, from a stored placeholder context that training does not change; for imported models.",
     APPLIES_IF(config.model.usesEndpointContext())},
    {"Model", Role::Architecture, "input-scaling", "Input scaling",
     makeChoice(FIELD(config.model.inputScaling), kInputScalingNames),
     "Whether every instance is scaled to its bounding box, or one that lies in the unit square keeps its coordinates, as published models expect.",
     APPLIES_IF(config.model.isEncoderDecoder())},

    {"Learning", Role::Experiment, "taught-share", "Imitation fraction",
     makeReal(FIELD(config.learning.imitationFraction), 0, 1),
     "The initial fraction of the budget in which the policy imitates tours from local search, instead of reinforcement learning."},
    {"Learning", Role::Experiment, "teacher-kicks", "Expert kicks",
     makeInteger(FIELD(config.learning.expertKickCount), 0, 100'000),
     "The number of local-search kicks on each tour that is imitated; more give shorter tours and slower steps.",
     APPLIES_IF(config.model.isEncoderDecoder() && config.learning.imitationFraction > 0)},
    {"Learning", Role::Experiment, "label-cities", "Maximum label cities",
     makeInteger(FIELD(config.learning.maxLabelCities), 0, 10'000),
     "If greater than cities, the sizes of the labelled instances that the step encoder imitates range up to this value.",
     APPLIES_IF(config.usesLabels())},
    {"Learning", Role::Experiment, "label-kicks", "Label kicks per city",
     makeReal(FIELD(config.learning.labelKicksPerCity), 0, 100),
     "The number of Lin-Kernighan kicks for each city of a labelled instance; more give shorter tours and slower steps.",
     APPLIES_IF(config.usesLabels())},
    {"Learning", Role::Experiment, "label-reuse", "Label reuse",
     makeReal(FIELD(config.learning.labelReuse), 1, 1000),
     "The mean number of training states drawn for each labelled city; more need fewer labels.",
     APPLIES_IF(config.usesLabels())},
    {"Learning", Role::Experiment, "loss", "Loss",
     makeChoice(FIELD(config.learning.loss), kLossNames),
     "REINFORCE with a baseline, or a preference for the shorter tour in each pair of an instance's rollouts.",
     APPLIES_IF(config.learning.usesReinforcement())},
    {"Learning", Role::Experiment, "preference-scale", "Preference scale",
     makeReal(FIELD(config.learning.preferenceScale), 1e-4, 100),
     "The factor on a pair's log-odds in the preference loss; a larger one saturates sooner.",
     APPLIES_IF(config.learning.uses(LossKind::Preference))},
    {"Learning", Role::Experiment, "baseline", "Baseline",
     makeChoice(FIELD(config.learning.baseline), kBaselineNames),
     "The estimate that REINFORCE subtracts from each sampled tour's length.",
     APPLIES_IF(config.learning.uses(LossKind::Reinforce))},
    {"Learning", Role::Experiment, "batch-size", "Batch size",
     makeLive(makeInteger(FIELD(config.learning.batchSize), 1, 65'536)),
     "The number of new random instances in each training step, or of states while the step encoder imitates."},
    {"Learning", Role::Experiment, "rollouts", "Rollouts",
     makeLive(makeInteger(FIELD(config.learning.rollouts), 0, 10'000)),
     "The number of tours for each instance, each from a different start city; 0 means one from every city.",
     APPLIES_IF(buildsTours(config))},
    {"Learning", Role::Experiment, "optimiser", "Optimiser",
     makeChoice(FIELD(config.learning.optimiser), kOptimiserNames),
     "Adam for every weight, or Muon for the policy's matrices and Adam for the rest."},
    {"Learning", Role::Experiment, "learning-rate", "Learning rate",
     makeLive(makeReal(FIELD(config.learning.learningRate), 0, 1e30)),
     "Adam's learning rate for the policy, before the schedule scales it."},
    {"Learning", Role::Experiment, "muon-rate", "Muon learning rate",
     makeLive(makeReal(FIELD(config.learning.muonLearningRate), 0, 1e30)),
     "Muon's learning rate, before the schedule scales it.",
     APPLIES_IF(config.learning.optimiser == OptimiserKind::Muon)},
    {"Learning", Role::Experiment, "critic-learning-rate", "Critic learning rate",
     makeLive(makeReal(FIELD(config.learning.criticLearningRate), 0, 1e30)),
     "Adam's learning rate for the critic, before the schedule scales it.",
     APPLIES_IF(config.learning.usesCritic())},
    {"Learning", Role::Experiment, "schedule", "Schedule",
     makeLive(makeChoice(FIELD(config.learning.schedule), kScheduleNames)),
     "How the learning rates decay to 0 over the run's budget of steps or seconds; trapezoid starts a linear decay after 30% of it."},
    {"Learning", Role::Experiment, "warmup-steps", "Warm-up steps",
     makeInteger(FIELD(config.learning.warmupSteps), 0, kMaxSteps),
     "The number of initial steps over which the learning rates rise from 0."},
    {"Learning", Role::Experiment, "gradient-clip", "Gradient clip",
     makeLive(makeReal(FIELD(config.learning.gradientClip), 0, 1e9)),
     "The maximum gradient norm, for the policy and the critic separately; 0 disables clipping."},
    {"Learning", Role::Experiment, "entropy-bonus", "Entropy bonus",
     makeLive(makeReal(FIELD(config.learning.entropyBonus), 0, 1000)),
     "The weight in the loss of the mean entropy of the policy's actions, which maintains exploration.",
     APPLIES_IF(config.learning.usesReinforcement())},
    {"Learning", Role::Experiment, "normalise-advantage", "Normalise advantage",
     makeFlag(FIELD(config.learning.normaliseAdvantage)),
     "Shifts and scales the advantages by the previous step's mean and standard deviation.",
     APPLIES_IF(config.learning.uses(LossKind::Reinforce))},
    {"Learning", Role::Experiment, "selection", "Selection",
     makeLive(makeChoice(FIELD(config.learning.selection), kSelectionNames)),
     "Training samples each city (stochastic), or takes the most probable one except with probability ε (epsilon-greedy), which biases the gradient.",
     APPLIES_IF(buildsTours(config))},
    {"Learning", Role::Experiment, "epsilon", "Epsilon (ε)",
     makeLive(makeReal(FIELD(config.learning.epsilon), 0, 1)),
     "The probability, at the first step, that an action in training is a uniformly random unvisited city.",
     APPLIES_IF(buildsTours(config))},
    {"Learning", Role::Experiment, "epsilon-decay", "ε decay",
     makeLive(makeReal(FIELD(config.learning.epsilonDecay), 0, 1)),
     "The factor by which ε is multiplied at every step.",
     APPLIES_IF(buildsTours(config) && config.learning.epsilon > 0)},
    {"Learning", Role::Experiment, "discount", "Discount",
     makeReal(FIELD(config.learning.discount), 0, 1),
     "The td-critic's discount factor γ, applied once for each later edge.",
     APPLIES_IF(config.learning.uses(BaselineKind::TdCritic))},
    {"Learning", Role::Experiment, "td-lambda", "TD λ",
     makeReal(FIELD(config.learning.tdLambda), 0, 1),
     "λ of TD(λ): 0 uses the td-critic's estimate at the next step, and 1 the actual remaining length.",
     APPLIES_IF(config.learning.uses(BaselineKind::TdCritic))},
    {"Learning", Role::Experiment, "average-decay", "Average decay",
     makeReal(FIELD(config.learning.averageDecay), 0, 1),
     "The decay factor, per step, of the exponential moving average of tour lengths.",
     APPLIES_IF(config.learning.uses(BaselineKind::MovingAverage))},
    {"Learning", Role::Experiment, "challenge-steps", "Baseline update interval",
     makeInteger(FIELD(config.learning.baselineUpdateInterval), 1, kMaxSteps),
     "The number of steps between the t-tests that may replace the greedy-rollout baseline's frozen policy.",
     APPLIES_IF(config.learning.uses(BaselineKind::GreedyRollout))},

    {"Stopping", Role::Stopping, "steps", "Steps",
     makeLive(makeInteger(FIELD(config.stopping.steps), 0, kMaxSteps)),
     "The budget of training steps; 0 means that only the seconds limit the run."},
    {"Stopping", Role::Stopping, "seconds", "Seconds",
     makeLive(makeReal(FIELD(config.stopping.seconds), 0, 1e9)),
     "The wall-clock budget, which the schedule follows; 0 means none."},
    {"Stopping", Role::Stopping, "patience", "Patience",
     makeLive(makeInteger(FIELD(config.stopping.patience), 0, kMaxSteps)),
     "The number of consecutive validations without improvement that stops the run early; 0 disables early stopping.",
     APPLIES_IF(config.evaluation.usesValidation())},
    {"Stopping", Role::Stopping, "least-improvement", "Minimum improvement (%)",
     makeLive(makeReal(FIELD(config.stopping.minDeltaPercent), 0, 100)),
     "The percentage by which the validation length must fall to count as an improvement.",
     APPLIES_IF(config.evaluation.usesValidation() && config.stopping.patience > 0)},

    {"Evaluation", Role::Experiment, "validation-steps", "Validation interval",
     makeInteger(FIELD(config.evaluation.validationInterval), 0, kMaxSteps),
     "The number of steps between validations; 0 disables validation, the test and references, for timing."},
    {"Evaluation", Role::Experiment, "validation-size", "Validation size",
     makeInteger(FIELD(config.evaluation.validationSize), 1, 100'000),
     "The number of validation instances, which are the same for every seed; their greedy tours select the best model.",
     APPLIES_IF(config.evaluation.usesValidation())},
    {"Evaluation", Role::Experiment, "validation-data", "Validation data",
     makeSubsampled(PATH_FIELD(config.evaluation.validationData)),
     "A file or a directory of validation instances, which are subsampled to cities; without it, they are held out of train-data, or generated.",
     APPLIES_IF(config.evaluation.usesValidation())},
    {"Evaluation", Role::Experiment, "test-data", "Test data",
     PATH_FIELD(config.evaluation.testData),
     "A file or a directory of test instances, which are solved whole; without it, they are held out of train-data, or generated.",
     APPLIES_IF(config.evaluation.usesValidation())},
    {"Evaluation", Role::Experiment, "test-size", "Test size",
     makeInteger(FIELD(config.evaluation.testSize), 0, 100'000),
     "The number of instances on which the best model is evaluated at the end; 0 skips the test.",
     APPLIES_IF(config.evaluation.usesValidation())},
    {"Evaluation", Role::Experiment, "test-seed", "Test seed",
     makeInteger(FIELD(config.evaluation.testSeed), 0, kMaxSeed),
     "The test set's seed; 1234 gives the field's standard uniform set.",
     APPLIES_IF(config.evaluation.usesValidation() && !config.getTestSource().isSet())},
    {"Evaluation", Role::Experiment, "reference", "Reference",
     makeChoice(FIELD(config.evaluation.reference), kReferenceSolverNames),
     "The solver that gaps are measured against: lk is fast and nearly optimal, and exact proves the optimum.",
     APPLIES_IF(config.evaluation.usesValidation())},

    {"Run", Role::Runtime, "checkpoint-steps", "Checkpoint interval",
     makeInteger(FIELD(config.runtime.checkpointInterval), 0, kMaxSteps),
     "The number of steps between saved checkpoints; with 0, only the best and the last are kept."},
    {"Run", Role::Runtime, "tensorboard", "TensorBoard",
     makeFlag(FIELD(config.runtime.writesTensorBoard)),
     "Also writes the metrics as TensorBoard event files, into the run's directory tensorboard."},
    {"Run", Role::Experiment, "seed", "Seed",
     makeInteger(FIELD(config.runtime.seed), 0, kMaxSeed),
     "The seed of the initial weights, the training instances and every random action."},
    {"Run", Role::Runtime, "threads", "Threads",
     makeInteger(FIELD(config.runtime.threads), 0, 1024),
     "The number of training threads; 0 means every core."},
    {"Run", Role::Runtime, "device", "Device",
     makeChoice(FIELD(config.runtime.device), kDeviceNames),
     "The device for training and validation; cuda needs a GPU, and a build with a CUDA LibTorch."},
    {"Run", Role::Runtime, "kernels", "Kernels",
     makeChoice(FIELD(config.runtime.kernels), kKernelNames),
     "The fused SIMD kernels, or the slower ATen reference implementation that they are tested against.",
     APPLIES_IF(config.runtime.device == Device::Cpu)},
    {"Run", Role::Runtime, "precision", "Precision",
     makeChoice(FIELD(config.runtime.precision), kPrecisionNames),
     "The input type of large matrix products in training; bfloat16 needs a GPU, or a processor that supports it.",
     APPLIES_IF(config.runtime.device != Device::Cpu || config.runtime.kernels == Kernels::Fused)},
  };
  // clang-format on
}

#undef APPLIES_IF
#undef PATH_FIELD
#undef FIELD

}  // namespace

std::span<const Parameter> listParameters() {
  static const std::vector<Parameter> table = makeParameterTable();
  return table;
}

}  // namespace tourlab
