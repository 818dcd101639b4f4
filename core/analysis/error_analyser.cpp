#include <fmt/format.h>
#include <algorithm>
#include <memory>
#include "core/analysis/analyser.h"
#include "core/analysis/regret.h"
#include "core/neural/trace.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

using InstanceList = std::vector<std::shared_ptr<const InstanceErrors>>;

// A ratio of sums over instances. Decisions of one tour are not independent, so its interval comes from the
// instances' residuals.
class RatioEstimator {
 public:
  void addInstance(double numerator, double denominator) { terms_.emplace_back(numerator, denominator); }

  Measurement computeRatio(std::string label) const {
    RunningMean numerator;
    RunningMean denominator;
    for (const auto& term : terms_) {
      numerator.addValue(term.first);
      denominator.addValue(term.second);
    }
    const double ratio = numerator.getMean() / denominator.getMean();
    RunningMean residual;
    for (const auto& term : terms_)
      residual.addValue((term.first - ratio * term.second) / denominator.getMean());
    return {std::move(label), ratio, residual.computeInterval95()};
  }

 private:
  std::vector<std::pair<double, double>> terms_;
};

// `limits` are the boundaries between the bins. `getVariable(instance, stepIndex)` gives a decision's value.
// The last step is left out, because it has no choice.
template <class GetVariable>
std::vector<ErrorBin> binDecisions(const InstanceList& instances, const std::vector<double>& limits,
                                   const GetVariable& getVariable) {
  struct Sums {
    double count = 0;
    double regretPercent = 0;
    double optimalCount = 0;
  };
  std::vector<ErrorBin> bins(limits.size() + 1);
  std::vector<RatioEstimator> regrets(bins.size());
  std::vector<RatioEstimator> optimalFractions(bins.size());
  for (const auto& instance : instances) {
    std::vector<Sums> sums(bins.size());
    for (std::size_t i = 0; i + 1 < instance->regrets.size(); ++i) {
      const double variable = getVariable(*instance, i);
      const auto bin = std::ranges::upper_bound(limits, variable) - limits.begin();
      bins[bin].meanVariable +=
          (variable - bins[bin].meanVariable) / static_cast<double>(++bins[bin].decisionCount);
      sums[bin] = {sums[bin].count + 1, sums[bin].regretPercent + instance->computeRegretPercent(i),
                   sums[bin].optimalCount + (instance->regrets[i] == 0 ? 1 : 0)};
    }
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      if (sums[bin].count == 0) continue;
      regrets[bin].addInstance(sums[bin].regretPercent, sums[bin].count);
      optimalFractions[bin].addInstance(sums[bin].optimalCount, sums[bin].count);
    }
  }
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (bins[bin].decisionCount == 0) continue;
    const std::string label = bin == 0               ? fmt::format("below {}", limits.front())
                              : bin == limits.size() ? fmt::format("from {}", limits.back())
                                                     : fmt::format("{} to {}", limits[bin - 1], limits[bin]);
    bins[bin].regretPercent = regrets[bin].computeRatio(label);
    bins[bin].optimalFraction = optimalFractions[bin].computeRatio(label);
  }
  std::erase_if(bins, [](const ErrorBin& bin) { return bin.decisionCount == 0; });
  return bins;
}

ErrorResult summariseErrors(const InstanceList& instances) {
  constexpr std::size_t kWorstCount = 12;
  ErrorResult result{instances};
  std::vector<Decision>& worst = result.worstDecisions;
  for (const auto& instance : instances) {
    const std::vector<double>& regrets = instance->regrets;
    double excessPercent = 0;
    for (std::size_t i = 0; i < regrets.size(); ++i) excessPercent += instance->computeRegretPercent(i);
    result.excessPercent.addValue(excessPercent);
    const auto mistakeCount = std::ssize(regrets) - std::ranges::count(regrets, 0.0);
    result.mistakeFraction.addValue(static_cast<double>(mistakeCount) /
                                    static_cast<double>(regrets.size() - 1));
    result.provenCount += instance->isProven ? 1 : 0;
    for (int step = 1; step <= std::ssize(regrets); ++step) {
      const double percent = instance->computeRegretPercent(step - 1);
      if (percent <= (worst.size() < kWorstCount ? 0 : worst.back().computeRegretPercent())) continue;
      worst.insert(std::ranges::upper_bound(worst, percent, std::greater(), &Decision::computeRegretPercent),
                   {instance, step});
      if (worst.size() > kWorstCount) worst.pop_back();
    }
  }
  result.byProgress =
      binDecisions(instances, {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
                   [](const InstanceErrors& instance, std::size_t i) {
                     return (static_cast<double>(i) + 0.5) / static_cast<double>(instance.regrets.size() - 1);
                   });
  result.byDensity =
      binDecisions(instances, {0.35, 0.5, 0.7, 1, 1.4, 2, 4, 16},
                   [](const InstanceErrors& instance, std::size_t i) { return instance.densities[i]; });
  if (!instances.front()->probabilities.empty()) {
    result.byProbability =
        binDecisions(instances, {0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99},
                     [](const InstanceErrors& instance, std::size_t i) { return instance.probabilities[i]; });
  }
  return result;
}

class ErrorAnalyser final : public Analyser {
 public:
  explicit ErrorAnalyser(const AnalyserContext& context) : context_(context) {}

  void addBatch(const AnalysisBatch& batch, const ExecutionContext& context) override {
    const std::size_t first = instances_.size();
    instances_.resize(first + batch.instances.size());
    forEachInParallel(batch.instances.size(), context, [&](std::size_t i) {
      const Instance& instance = batch.instances[i];
      InstanceErrors errors{batch.indices[i], instance.sourceIndex, instance.sourceName, batch.tours[i]};
      const std::vector<float> densities = computeLocalDensities(instance);
      for (int step = 1; step < instance.cityCount; ++step)
        errors.densities.push_back(densities[errors.tour[step - 1]]);
      if (context_.model != nullptr) {
        const auto addProbability = [&](int step, const StepAttention& attention) {
          errors.probabilities.push_back(
              attention.getCityWeight(attention.views.size() - 1, errors.tour[step]));
        };
        Trace::fromTour(*context_.model, instance, errors.tour)
            .forEachCompactAttention(addProbability, context.stopToken);
      }
      instances_[first + i] = addRegrets(std::move(errors), 0, context.stopToken);
    });
  }

  double refineResults(const ExecutionContext& context) override {
    constexpr double kAutomaticProofSeconds = 10;
    constexpr double kUnlimitedSeconds = 1e6;
    const ReferenceSource source = context_.options.reference.referenceSource;
    if (source == ReferenceSource::Lk) return 1;
    const bool provesAll = source == ReferenceSource::Exact;
    std::vector<std::size_t> indices;
    for (int cityCount = 0; refinedCount_ < instances_.size() && (cityCount < 200 * context.getThreadCount());
         ++refinedCount_) {
      const auto size = static_cast<int>(instances_[refinedCount_]->tour.size());
      if (!provesAll && size > context_.options.maxProvenCities) continue;
      indices.push_back(refinedCount_);
      cityCount += std::min(size, 200);
    }
    forEachInParallel(indices.size(), context, [&](std::size_t i) {
      instances_[indices[i]] = addRegrets(
          *instances_[indices[i]], provesAll ? kUnlimitedSeconds : kAutomaticProofSeconds, context.stopToken);
    });
    return static_cast<double>(refinedCount_) / static_cast<double>(instances_.size());
  }

  void writeResult(AnalysisResult& result) const override {
    result.errors = summariseErrors(instances_);
    result.methodDescription = fmt::format(
        "A decision's regret is the rise in the length of the best tour that can still be completed, and a "
        "mistake is a decision with regret. "
        "Regrets are proven for {} of {}{}.",
        result.errors.provenCount, formatQuantity(instances_.size(), "instance"),
        result.errors.provenCount < instances_.size() ? ", and estimated by local search for the others"
                                                      : "");
  }

 private:
  std::shared_ptr<const InstanceErrors> addRegrets(InstanceErrors errors, double secondsPerProof,
                                                   const std::stop_token& stop) const {
    const Instance& instance = context_.instances[errors.index];
    Regret regret =
        measureRegret(instance, errors.tour, instance.suppliedTour, secondsPerProof, {.stopToken = stop});
    errors.bestCities = std::move(regret.bestCities);
    errors.regrets = std::move(regret.stepRegrets);
    errors.bestLength = regret.bestLength;
    errors.isProven = regret.isExact;
    return std::make_shared<const InstanceErrors>(std::move(errors));
  }

  AnalyserContext context_;
  InstanceList instances_;
  std::size_t refinedCount_ = 0;
};

}  // namespace

std::unique_ptr<Analyser> makeErrorAnalyser(const AnalyserContext& context) {
  return std::make_unique<ErrorAnalyser>(context);
}

}  // namespace tourlab
