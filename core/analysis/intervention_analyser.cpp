#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numbers>
#include "core/analysis/analyser.h"
#include "core/neural/ablation.h"
#include "core/problem/layout.h"
#include "core/support/error.h"

namespace tourlab {
namespace {

// Returns the tours of a batch's instances after an intervention, in their original city indices.
using Intervention = std::function<std::vector<Tour>(const AnalysisBatch&, const ExecutionContext&)>;

class InterventionAnalyser final : public Analyser {
 public:
  InterventionAnalyser(const AnalysisOptions& options, std::string description)
      : options_(options), description_(std::move(description)) {
    if (options.reference.referenceSource == ReferenceSource::None)
      throw InputError("reference: this analysis measures gaps, so it cannot be none");
    addIntervention("none", [](const AnalysisBatch& batch, const ExecutionContext&) { return batch.tours; });
  }

  void addIntervention(std::string name, Intervention intervention) {
    results_.push_back({std::move(name)});
    interventions_.push_back(std::move(intervention));
  }

  void addBatch(const AnalysisBatch& batch, const ExecutionContext& context) override {
    const References references = computeReferences(batch.instances, options_.reference, context);
    weakestReference_.kind =
        std::max(weakestReference_.kind, std::ranges::max(references, {}, &Reference::kind).kind);
    const std::vector<double> originalLengths = computeTourLengths(batch.instances, batch.tours);
    for (std::size_t row = 0; row < results_.size(); ++row) {
      const std::vector<Tour> tours = interventions_[row](batch, context);
      InterventionResult& result = results_[row];
      for (std::size_t i = 0; i < tours.size(); ++i) {
        const double gap =
            computeGapPercent(computeTourLength(batch.instances[i], tours[i]), references[i].length);
        const double difference = gap - computeGapPercent(originalLengths[i], references[i].length);
        const double changedFraction = computeChangedEdgeFraction(batch.tours[i], tours[i]);
        result.gap.addValue(gap);
        result.gapDifference.addValue(difference);
        result.changedChoices.addValue(changedFraction);
        result.changedTours.addValue(changedFraction > 0 ? 1 : 0);
        if (difference > result.maxGapDifference)
          std::tie(result.maxGapDifference, result.mostAffectedIndex) =
              std::pair(difference, batch.indices[i]);
      }
    }
  }

  void writeResult(AnalysisResult& result) const override {
    result.methodDescription = fmt::format(
        "{} Gaps are to {}, and differences are paired by instance. A changed choice is an edge of the "
        "original greedy tour that the new one lacks.",
        description_, describeReferences({&weakestReference_, 1}));
    result.interventions = results_;
  }

 private:
  const AnalysisOptions& options_;
  std::string description_;
  std::vector<Intervention> interventions_;
  std::vector<InterventionResult> results_;
  Reference weakestReference_{0, Reference::Kind::Proven};
};

// In the order of kTransformationNames.
enum class Transformation : std::uint8_t { Permutation, Rotation, Reflection, Translation, Scale, FirstCity };

// `order` receives the original index of each city of the result.
Instance transformInstance(const Instance& instance, Transformation transformation, Tour& order) {
  Random random(0, RandomStream::Analysis, static_cast<std::uint64_t>(transformation), instance.sourceIndex);
  const std::vector<Point> original =
      isGeographic(instance.metric) ? computePlanarLayout(instance) : instance.points;
  order = makeIdentityTour(instance.cityCount);
  if (transformation == Transformation::Permutation) {
    std::span<int> laterCities = std::span(order).subspan(1);
    random.shuffleFront(laterCities, instance.cityCount - 1);
  }
  const auto [left, right] = std::ranges::minmax(original, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(original, {}, &Point::y);
  const Point centre{(left.x + right.x) / 2, (bottom.y + top.y) / 2};
  const double angle = random.nextUniform(0, 2 * std::numbers::pi);
  const double side = std::max(right.x - left.x, top.y - bottom.y);
  std::vector<Point> points;
  for (const int city : order) {
    Point point = original[city];
    const Point offset{point.x - centre.x, point.y - centre.y};
    if (transformation == Transformation::Rotation)
      point = {centre.x + offset.x * std::cos(angle) - offset.y * std::sin(angle),
               centre.y + offset.x * std::sin(angle) + offset.y * std::cos(angle)};
    if (transformation == Transformation::Reflection) point.x = centre.x - offset.x;
    if (transformation == Transformation::Translation)
      point = {point.x + side * std::cos(angle), point.y + side * std::sin(angle)};
    if (transformation == Transformation::Scale) point = {10 * point.x, 10 * point.y};
    points.push_back(point);
  }
  return Instance::fromPoints(std::move(points));
}

std::vector<Tour> solveTransformed(const Model& model, Transformation transformation,
                                   const AnalysisBatch& batch, const ExecutionContext& context) {
  std::vector<Instance> instances;
  std::vector<Tour> orders(batch.instances.size());
  for (std::size_t i = 0; i < orders.size(); ++i)
    instances.push_back(transformInstance(batch.instances[i], transformation, orders[i]));
  std::vector<Tour> tours =
      model.solve(instances, {.startShift = transformation == Transformation::FirstCity ? 0.5 : 0}, context);
  for (std::size_t i = 0; i < tours.size(); ++i) {
    for (int& city : tours[i]) city = orders[i][city];
  }
  return tours;
}

}  // namespace

std::unique_ptr<Analyser> makeAblationAnalyser(const AnalyserContext& context) {
  const Model& model = *context.model;
  const ModelConfig& config = model.getConfig().model;
  auto analyser = std::make_unique<InterventionAnalyser>(context.options, describeDisabling(config));
  std::vector<std::vector<std::string>> ablations;
  for (const std::vector<std::string>& names : context.options.ablations)
    ablations.push_back(parseComponents(config, fmt::to_string(fmt::join(names, ","))));
  if (ablations.empty()) {
    for (const std::string& component : listComponents(config)) ablations.push_back({component});
  }
  for (const std::vector<std::string>& components : ablations) {
    // Copying the model for each batch is cheap beside decoding, and keeps one copy in memory.
    analyser->addIntervention(
        fmt::to_string(fmt::join(components, "+")),
        [&model, components](const AnalysisBatch& batch, const ExecutionContext& execution) {
          return disableComponents(model, components).solve(batch.instances, {}, execution);
        });
  }
  return analyser;
}

std::unique_ptr<Analyser> makeSensitivityAnalyser(const AnalyserContext& context) {
  auto analyser =
      std::make_unique<InterventionAnalyser>(context.options,
                                             "The model solves each instance again with its list of cities "
                                             "shuffled (the first stays first), rotated by a random angle, "
                                             "reflected, moved by its own width, scaled by 10, or from "
                                             "another first city; every tour is measured on the original.");
  for (std::size_t i = 0; i < kTransformationNames.size(); ++i) {
    analyser->addIntervention(
        std::string(kTransformationNames[i]),
        [model = context.model, i](const AnalysisBatch& batch, const ExecutionContext& execution) {
          return solveTransformed(*model, static_cast<Transformation>(i), batch, execution);
        });
  }
  return analyser;
}

}  // namespace tourlab
