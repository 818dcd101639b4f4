#include "core/neural/trace.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/linalg_eigh.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/neural/backend/threads.h"
#include "core/neural/decoding/rollout.h"
#include "core/neural/decoding/tsp_state.h"
#include "core/neural/learning/baseline.h"
#include "core/neural/model/instance_tensors.h"
#include "core/neural/model/step_encoder_policy.h"
#include "core/neural/requirements.h"
#include "core/problem/layout.h"
#include "core/support/error.h"

namespace tourlab {

using namespace neural;

namespace {

TensorFile::Array toArray(const Tensor& tensor) {
  const Tensor contiguous = tensor.contiguous();
  const auto* first = contiguous.const_data_ptr<float>();
  return {tensor.sizes().vec(), {first, first + tensor.numel()}};
}

// `Policy::encodeWithAttention` for one instance, which calls `visit` with each head's view.
Features encodeWithViews(const Policy& policy, const Tensor& coordinates, int64_t firstLayer,
                         int64_t lastLayer, const std::function<void(AttentionView&&)>& visit) {
  constexpr int64_t kMaxWeights = int64_t{1} << 28;
  const int64_t cityCount = coordinates.size(1);
  const int64_t headCount = policy.getConfig().heads;
  if (lastLayer > 0 && headCount * cityCount * cityCount > kMaxWeights)
    throw InputError("an encoder layer's attention over {} cities exceeds the limit of {} weights", cityCount,
                     kMaxWeights);
  const UnvisitedSet pairs = UnvisitedSet::makeForAllCities(coordinates, cityCount);
  return policy.encodeWithAttention(coordinates, firstLayer, lastLayer, [&](const AttentionMap& map) {
    for (int head = 0; head < headCount; ++head) visit(unpackHead(map, head, pairs, 0, cityCount));
  });
}

// `scores` are one rollout's at one step, in the shape that `columns` describes.
double computeStepEntropy(const Policy& policy, const Tensor& scores, const UnvisitedSet& columns) {
  const Tensor probabilities = policy.getOperations()
                                   .computeProbabilities(scores, columns, policy.getConfig().scoreClip, 1)
                                   .contiguous();
  double entropy = 0;
  for (const float probability : std::span(probabilities.const_data_ptr<float>(), columns.unvisitedCount))
    entropy -= probability > 0 ? probability * std::log(probability) : 0;
  return entropy;
}

// A critic predicts lengths in the unit square, but its input is the normalised layout. Returns the length in
// the unit square of one layout unit, averaged over training instances.
double estimateTrainingLengthPerUnit(const ProblemConfig& config, InputScaling scaling) {
  if (scaling == InputScaling::UnitSquare) return 0.5;
  constexpr int kInstanceCount = 64;
  double sum = 0;
  for (const Instance& instance :
       generateInstances({config.distribution, config.cityCount, kInstanceCount, 0}, RandomStream::Training))
    sum += computeLengthPerLayoutUnit(instance, makeIdentityTour(instance.cityCount));
  return sum / kInstanceCount;
}

}  // namespace

std::string formatLayerName(const ModelConfig& config, std::int64_t layer) {
  return layer == 0 ? "embedding" : fmt::format("{}{}", config.isStepEncoder() ? "layer" : "encoder", layer);
}

struct Trace::Impl {
  Impl(Model tracedModel, const Instance& instance,
       const std::function<void(const AttentionView&)>& visitEncoderView = {})
      : model(std::move(tracedModel)),
        coordinates(makeCoordinateTensor({&instance, 1}, model.getConfig().model.getInputScaling())),
        cities(visitEncoderView
                   ? encodeWithViews(model.getPolicy(), coordinates, 1,
                                     model.getConfig().model.getEncoderLayerCount(), visitEncoderView)
                   : model.getPolicy().embedAndEncode(coordinates)),
        positions(readPositions(coordinates[0])) {}

  // Completes the construction. `terminalState` is that of `session`.
  void setTerminalState(TspState terminalState, const Instance& instance) {
    // The step encoder's attention needs no contexts, and they would cost a second decoding.
    if (instance.cityCount > 1 && model.getConfig().model.isEncoderDecoder())
      contexts = session->getContexts(terminalState);
    trajectory = terminalState.getTrajectory();
    tour = terminalState.getTours().front();
    std::vector<Point> points;
    for (const Vector2& position : positions) points.push_back({position.x, position.y});
    const double inputLength = computeTourLength(Instance::fromPoints(std::move(points)), tour);
    lengthPerUnit = inputLength > 0 ? computeTourLength(instance, tour) / inputLength : 0;
  }

  // Calls `visit(step, attention)` for `stepCount` steps from `firstStep`, counted from 1.
  void forEachStep(int firstStep, int stepCount,
                   const std::function<void(int, StepAttention&&)>& visit) const {
    useThreads(1);
    const at::NoGradGuard noGradient;
    const ModelConfig& config = model.getConfig().model;
    const UnvisitedSet unvisited{trajectory.order, stepCount, std::ssize(tour) - firstStep};
    const AttentionMaps maps = session->computeAttentionMaps(
        unvisited, contexts.defined() ? contexts.narrow(2, firstStep - 1, stepCount) : Tensor());
    for (int i = 0; i < stepCount; ++i) {
      visit(firstStep + i, unpackStep(maps, unvisited, i,
                                      config.isStepEncoder() ? std::optional(neural::computeStepTokens(
                                                                   positions, unvisited, config, i))
                                                             : std::nullopt));
    }
  }

  void forEachEncoderView(int64_t firstLayer, int64_t lastLayer,
                          const std::function<void(AttentionView&&)>& visit) const {
    if (lastLayer > model.getConfig().model.getEncoderLayerCount())
      throw InputError("the model has no encoder layer {}", lastLayer);
    if (lastLayer == 0) return;
    useThreads(1);
    const at::NoGradGuard noGradient;
    encodeWithViews(model.getPolicy(), coordinates, firstLayer, lastLayer, visit);
  }

  Model model;
  Tensor coordinates;
  Features cities;
  std::vector<Vector2> positions;
  std::unique_ptr<PolicySession> session;
  UnvisitedSet trajectory;
  Tensor contexts;
  Tour tour;
  double lengthPerUnit = 0;
  std::vector<double> entropies;
};

Trace::Trace(const Model& model, const Instance& instance, const Tour& forcedPrefix,
             const ExecutionContext& context) {
  checkPolicyInput(model.getConfig().model, instance);
  useThreads(1);
  const at::NoGradGuard noGradient;
  const Policy& policy = model.getPolicy();
  const auto impl = std::make_shared<Impl>(model, instance);
  TspState state(
      policy.getOperations(),
      {.cityCount = instance.cityCount,
       .firstCity = forcedPrefix.empty() ? 0 : forcedPrefix.front(),
       .startOffsets =
           forcedPrefix.empty() ? policy.selectStartCities(impl->cities, impl->coordinates) : Tensor()});
  impl->session = policy.startSession(impl->cities, impl->coordinates, state, StepReuse::Off);
  rollOut(policy, *impl->session, state,
          {.stop = context.stopToken,
           .forcedPrefix = forcedPrefix,
           .onProgress =
               [&](int64_t step) { context.reportProgress(static_cast<double>(step) / instance.cityCount); },
           .onScores =
               [&](const Tensor& scores, const UnvisitedSet& columns) {
                 impl->entropies.push_back(computeStepEntropy(policy, scores, columns));
               }});
  impl->setTerminalState(std::move(state), instance);
  impl_ = impl;
}

Trace Trace::fromTour(const Model& model, const Instance& instance, const Tour& tour,
                      const std::function<void(const AttentionView&)>& visitEncoderView) {
  checkPolicyInput(model.getConfig().model, instance);
  useThreads(1);
  const at::NoGradGuard noGradient;
  const auto impl = std::make_shared<Impl>(model, instance, visitEncoderView);
  TspState state(model.getPolicy().getOperations(), {&tour, 1}, 1);
  impl->session = model.getPolicy().startSession(impl->cities, impl->coordinates, state, StepReuse::Off);
  impl->setTerminalState(std::move(state), instance);
  return Trace(impl);
}

const Model& Trace::getModel() const { return impl_->model; }
const Tour& Trace::getTour() const { return impl_->tour; }
const std::vector<double>& Trace::getEntropies() const { return impl_->entropies; }

std::vector<AttentionView> Trace::computeStepAttention(int step) const {
  auto [views, tokens, scores] = computeCompactAttention(step);
  if (tokens) distributeTokenWeights(views, *tokens, impl_->positions, std::span(getTour()).subspan(step));
  return views;
}

std::vector<float> Trace::computeViewWeights(int step, std::size_t viewIndex) const {
  auto [views, tokens, scores] = computeCompactAttention(step);
  AttentionView& view = views.at(viewIndex);
  if (tokens)
    distributeTokenWeights({&view, 1}, *tokens, impl_->positions, std::span(getTour()).subspan(step));
  return std::move(view.weights);
}

void Trace::forEachCompactAttention(const std::function<void(int, StepAttention&&)>& visit,
                                    const std::stop_token& stop) const {
  constexpr int kStepsPerPass = 128;
  const auto cityCount = static_cast<int>(getTour().size());
  for (int firstStep = 1; firstStep < cityCount; firstStep += kStepsPerPass) {
    if (stop.stop_requested()) throw Cancelled();
    impl_->forEachStep(firstStep, std::min(kStepsPerPass, cityCount - firstStep), visit);
  }
}

void Trace::forEachStepAttention(const std::function<void(int, const std::vector<AttentionView>&)>& visit,
                                 const std::stop_token& stop) const {
  forEachCompactAttention(
      [&](int step, StepAttention attention) {
        if (attention.tokens)
          distributeTokenWeights(attention.views, *attention.tokens, impl_->positions,
                                 std::span(getTour()).subspan(step));
        visit(step, attention.views);
      },
      stop);
}

StepAttention Trace::computeCompactAttention(int step) const {
  StepAttention result;
  impl_->forEachStep(step, 1, [&](int, StepAttention attention) { result = std::move(attention); });
  return result;
}

std::optional<StepTokens> Trace::computeStepTokens(int step) const {
  const ModelConfig& config = getModel().getConfig().model;
  if (!config.isStepEncoder()) return std::nullopt;
  return neural::computeStepTokens(impl_->positions, impl_->trajectory, config, step - 1);
}

std::vector<AttentionView> Trace::computeEncoderAttention(int layer) const {
  std::vector<AttentionView> views;
  impl_->forEachEncoderView(layer, layer, [&](AttentionView view) { views.push_back(std::move(view)); });
  return views;
}

void Trace::forEachEncoderAttention(const std::function<void(const AttentionView&)>& visit) const {
  impl_->forEachEncoderView(1, getModel().getConfig().model.getEncoderLayerCount(), visit);
}

std::vector<LayerVectors> Trace::computeLayerVectors() const {
  useThreads(1);
  const at::NoGradGuard noGradient;
  std::vector<LayerVectors> layers;
  for (const Tensor& vectors :
       getModel().getPolicy().computeLayerVectors(impl_->coordinates, impl_->trajectory))
    layers.push_back({formatLayerName(getModel().getConfig().model, std::ssize(layers)), toArray(vectors)});
  return layers;
}

std::vector<double> Trace::computeCriticEstimates() const {
  if (getModel().getCritic() == nullptr || getTour().size() < 2) return {};
  useThreads(1);
  const at::NoGradGuard noGradient;
  // The estimates do not depend on the edge lengths, so zeros suffice.
  const Tensor edges = impl_->coordinates.new_zeros({1, 1, std::ssize(getTour())});
  const auto getContexts = [&] {
    if (impl_->contexts.defined()) return impl_->contexts;
    const Policy& policy = getModel().getPolicy();
    const TspState state(policy.getOperations(), impl_->trajectory.order);
    return policy.startSession(impl_->cities, impl_->coordinates, state, StepReuse::Off)->getContexts(state);
  };
  const Episodes episode{{},    impl_->coordinates, impl_->cities, impl_->trajectory, getContexts,
                         edges, edges.sum(2)};
  const Tensor estimates =
      getModel().getCritic()->estimateAdvantage(episode).estimates.to(at::kDouble).contiguous() *
      (impl_->lengthPerUnit / estimateTrainingLengthPerUnit(getModel().getConfig().problem,
                                                            getModel().getConfig().model.getInputScaling()));
  return {estimates.const_data_ptr<double>(), estimates.const_data_ptr<double>() + estimates.numel()};
}

std::vector<Tour> Trace::sampleTours(int prefixLength, int count, const std::stop_token& stop) const {
  useThreads(1);
  const at::NoGradGuard noGradient;
  const Policy& policy = getModel().getPolicy();
  TspState state(policy.getOperations(), {.rolloutCount = count,
                                          .cityCount = std::ssize(getTour()),
                                          .firstCity = getTour().front(),
                                          .startStride = 0});
  Random random(DecodeOptions().seed, RandomStream::Search);
  rollOut(policy, impl_->cities, impl_->coordinates, state,
          {.selection = Selection::Stochastic,
           .randoms = {&random, 1},
           .stop = stop,
           .forcedPrefix = std::span(getTour()).first(prefixLength)});
  return state.getTours();
}

std::vector<PrincipalComponent> Trace::computeComponents(bool afterEncoder, int count) const {
  useThreads(1);
  const at::NoGradGuard noGradient;
  const Policy& policy = getModel().getPolicy();
  const Tensor vectors = (afterEncoder ? impl_->cities : policy.embed(impl_->coordinates, nullptr))
                             .computeVectors(policy.getOperations())[0]
                             .to(at::kDouble);
  const Tensor centred = vectors - vectors.mean(0);
  const auto [variances, axes] = at::linalg_eigh(centred.t().mm(centred));
  const double total = std::max(1e-30, variances.sum().item<double>());
  std::vector<PrincipalComponent> components;
  for (int64_t i = axes.size(1) - 1; i >= 0 && std::ssize(components) < count; --i) {
    Tensor scores = centred.mv(axes.select(1, i)).to(at::kFloat);
    // An eigenvector's sign is arbitrary. This convention keeps the colours stable as the cities or weights
    // change.
    if (scores.dot(impl_->coordinates[0].sum(1)).item<double>() < 0) scores = -scores;
    const auto* first = scores.const_data_ptr<float>();
    components.push_back(
        {std::max(0.0, variances[i].item<double>() / total), {first, first + scores.numel()}});
  }
  return components;
}

}  // namespace tourlab
