#include "core/analysis/model_analysis.h"
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include "core/analysis/analysis_findings.h"
#include "core/analysis/trace_table.h"
#include "core/neural/ablation.h"
#include "core/neural/learner.h"
#include "core/run/named_model.h"
#include "tests/core/neural/architectures.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

std::vector<Instance> makeSet(int cityCount, int instanceCount) {
  return generateTestSet({Distribution::Uniform, cityCount, instanceCount, 3});
}

AnalysisResult analyseModel(AnalysisKind kind, const Model& model, const std::vector<Instance>& instances) {
  return runAnalysis(kind, PolicyMethod{"model", model}, instances, {}, {});
}

const InterventionResult& findRow(const AnalysisResult& result, std::string_view name) {
  return result.interventions.at(std::ranges::find(result.interventions, name, &InterventionResult::name) -
                                 result.interventions.begin());
}

TEST(ModelAnalysis, HeadEntropyEqualsThatOfThePrintedTrace) {
  const auto instances = makeSet(9, 3);
  for (const Config& config : testing::listAllTestArchitectures()) {
    const Model model = Model::makeUntrained(config);
    std::map<std::string, double> entropySums;
    std::map<std::string, double> rowCounts;
    for (const Instance& instance : instances) {
      const auto rows = testing::parseCsvRows(formatTraceCsv(Trace(model, instance), {}));
      for (const auto& row : std::span(rows).subspan(1)) {
        const double weight = std::stod(row[5]);
        entropySums[row[1] + row[2]] -= weight > 0 ? weight * std::log(weight) : 0;
        rowCounts[row[1] + row[2]] += weight;
      }
    }
    const auto heads = analyseModel(AnalysisKind::Heads, model, instances).heads;
    EXPECT_EQ(heads.size(), entropySums.size());
    for (const HeadResult& head : heads) {
      const std::string key = head.view + std::to_string(head.head);
      EXPECT_NEAR(head.measured.entropy.getMean(), entropySums.at(key) / rowCounts.at(key), 1e-4) << key;
    }
  }
}

TEST(ModelAnalysis, HandBuiltNearestNeighbourHeadIsDescribedAsSuch) {
  TensorFile file = Model::makeUntrained(testing::makeTinyConfig({{"preset", "thesis-self-attention"},
                                                                  {"heads", "2"},
                                                                  {"distance-prior", "true"}}))
                        .save();
  std::ranges::fill(file.tensors.at("policy.decoder.keys_and_values.weight").values, 0.F);
  file.tensors.at("policy.decoder.slopes").values = {1e4, 0};
  std::map<int, HeadResult> decoderHeads;
  for (const HeadResult& head : analyseModel(AnalysisKind::Heads, Model(file), makeSet(20, 10)).heads) {
    if (head.view == "decoder") decoderHeads[head.head] = head;
  }
  EXPECT_EQ(decoderHeads.at(1).classify(), HeadKind::Nearest);
  EXPECT_NEAR(decoderHeads.at(1).measured.onNearest.getMean(), 1, 0.01);
  EXPECT_NEAR(decoderHeads.at(1).measured.meanRank.getMean(), 1, 0.01);
  EXPECT_EQ(decoderHeads.at(2).classify(), HeadKind::Diffuse);
  // With k candidates, uniform attention has the mean rank (k + 1) / 2, and k runs from 19 to 1.
  EXPECT_NEAR(decoderHeads.at(2).measured.meanRank.getMean(), 5.5, 1e-3);
  EXPECT_NEAR(decoderHeads.at(1).uniform.meanRank.getMean(), 5.5, 1e-3);
}

TEST(ModelAnalysis, DisabledHeadHasNoInfluence) {
  const auto instances = makeSet(20, 10);
  const Model model = loadBundledModel("tsp20").model;
  TensorFile file = model.save();
  file.tensors.at("policy.encoder1.slopes").values[1] += 50;
  const std::vector<std::string> head{"encoder1.2"};
  EXPECT_NE(Model(file).solve(instances), model.solve(instances));
  EXPECT_EQ(disableComponents(Model(file), head).solve(instances),
            disableComponents(model, head).solve(instances));
  EXPECT_INPUT_ERROR(parseComponents(model.getConfig().model, "encoder99"), "encoder1");
}

TEST(ModelAnalysis, EveryComponentChangesTheProbabilitiesWhenDisabled) {
  const Instance instance = makeSet(9, 1).front();
  for (const Config& config : testing::listAllTestArchitectures({{"steps", "3"}})) {
    Learner learner(config);
    for (int step = 1; step <= 3; ++step) learner.trainStep(step, 1);
    const Model model = learner.getSnapshot();
    const auto computeProbabilities = [&](const Model& policy) {
      return Trace(policy, instance, makeIdentityTour(9)).computeStepAttention(3).back().weights;
    };
    for (const std::string& component : listComponents(config.model))
      EXPECT_NE(computeProbabilities(disableComponents(model, {&component, 1})), computeProbabilities(model))
          << component;
  }
}

TEST(ModelAnalysis, ProvenRegretsAddUpToTheExcessOverTheBruteForceOptimum) {
  const auto instances = makeSet(8, 6);
  const ErrorResult errors =
      analyseModel(AnalysisKind::Errors, loadBundledModel("tsp20-untrained").model, instances).errors;
  ASSERT_EQ(errors.provenCount, instances.size());
  for (const auto& result : errors.instances) {
    const Instance& instance = instances[result->index];
    EXPECT_NEAR(std::reduce(result->regrets.begin(), result->regrets.end()),
                computeTourLength(instance, result->tour) - testing::computeBruteForceOptimum(instance),
                1e-6);
  }
  EXPECT_GT(errors.excessPercent.getMean(), 0);
}

TEST(ModelAnalysis, OnlyAConvolutionalEmbeddingIsSensitiveToOrder) {
  const auto instances = makeSet(20, 30);
  const AnalysisResult linear =
      analyseModel(AnalysisKind::Sensitivity, loadBundledModel("pointer-linear").model, instances);
  const AnalysisResult convolution =
      analyseModel(AnalysisKind::Sensitivity, loadBundledModel("pointer-deep-conv").model, instances);
  for (const char* name : {"permutation", "translation", "scale"})
    EXPECT_EQ(findRow(linear, name).changedTours.getMean(), 0) << name;
  EXPECT_GT(findRow(linear, "rotation").changedTours.getMean(), 0.2);
  EXPECT_GT(findRow(convolution, "permutation").changedTours.getMean(), 0.2);
}

TEST(ModelAnalysis, ProbeReadsCoordinatesExactlyFromALinearEmbeddingAndDensityOnlyAfterAttention) {
  const auto probes =
      analyseModel(AnalysisKind::Probe, loadBundledModel("thesis-self-attention").model, makeSet(20, 60))
          .probes;
  EXPECT_EQ(probes[0].target, "coordinates");
  EXPECT_NEAR(probes[0].trained.getMean(), 1, 1e-3);
  EXPECT_LT(probes[1].trained.getMean(), 0.1);
  EXPECT_GT(probes[probes.size() - 3].trained.getMean(), 0.2);
}

}  // namespace

}  // namespace tourlab
