#include <algorithm>

#include "core/evaluation/evaluation.h"
#include "core/evaluation/validation.h"
#include "core/sweep/strategy.h"
#include "core/sweep/thesis_plan.h"
#include "core/sweep/thesis_tables.h"

namespace tourlab {
namespace {

// Decoding with ε = 0 is the standard test.
constexpr Values kPositiveEpsilons = Values(kThesisEpsilons).subspan(1);

StrategyTraits makeThesisTraits() {
  StrategyTraits traits{.study = "thesis",
                        .title = "The thesis's study",
                        .design = SweepDesign::Adaptive,
                        .flagAxis = "cities",
                        .selectedKeys = {"batch-size", "epsilon", "rnn-layers", "glimpses", "heads"},
                        .defaultSettings = {{"cities", "10,20,50,100"}, {"checkpoint-steps", "0"}},
                        .defaultSeedCount = 3,
                        .hasTables = true};
  for (const std::string_view epsilon : kPositiveEpsilons)
    traits.measurementNames.push_back(makeEpsilonMeasurementName(epsilon));
  return traits;
}

void scoreSolvers(const SweepDirectory& sweep, const std::string& cities, const ExecutionContext& context) {
  const Config config = applySettings(makeConfig(sweep.getSpec().settings), {{"cities", cities}});
  for (std::size_t i = 0; i < kSolverNames.size() && config.evaluation.testSize > 0; ++i) {
    const auto solver = static_cast<Solver>(i);
    const std::string name = makeSolverScoresName(solver, cities);
    if (sweep.readScores(name).testLength) continue;
    const Evaluation evaluation = evaluateMethod(SolverMethod{solver}, generateRunTestSet(config), context);
    sweep.writeScores(name, {.seconds = evaluation.wallSeconds,
                             .testLength = summariseEvaluation(evaluation, {}).meanLength});
  }
}

class ThesisStudy final : public SweepStrategy {
 public:
  ThesisStudy() : SweepStrategy(makeThesisTraits()) {}

  void checkSpec(const SweepSpec& spec) const override {
    for (const auto& [key, value] : spec.settings) {
      if (std::ranges::count(kThesisKeys, key) > 0 || key == "decoder" || key == "encoder-layers")
        throw InputError("{}: cannot be set, because the study selects it", key);
    }
  }

  void planStages(SweepSchedule& schedule) const override { planThesisStudy(schedule); }

  std::map<std::string, double> measureRun(const RunDirectory& run,
                                           const ExecutionContext& context) const override {
    const std::vector<Instance> instances = generateRunTestSet(run.getConfig());
    PolicyMethod method{run.getName(), run.loadModel(), {.mode = DecodeMode::EpsilonGreedy}};
    method.decode.seed = run.getConfig().runtime.seed;
    std::map<std::string, double> lengths;
    for (const std::string_view epsilon : kPositiveEpsilons) {
      method.decode.epsilon = parseReal(epsilon).value_or(0);
      lengths[makeEpsilonMeasurementName(epsilon)] =
          summariseEvaluation(evaluateMethod(method, instances, context), {}).meanLength;
    }
    return lengths;
  }

  void measureSweep(const SweepDirectory& sweep, const ExecutionContext& context) const override {
    for (const std::string& cities : sweep.getSpec().axes.front().values)
      scoreSolvers(sweep, cities, context);
  }

  std::vector<ResultTable> makeTables(const SweepDirectory& sweep,
                                      const SweepSchedule& schedule) const override {
    return makeThesisTables(sweep, schedule);
  }
};

}  // namespace

std::unique_ptr<SweepStrategy> makeThesisStudy() { return std::make_unique<ThesisStudy>(); }

}  // namespace tourlab
