#include <set>

#include "core/config/config_file.h"
#include "core/config/parameters.h"
#include "core/neural/learner.h"
#include "core/neural/requirements.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

TEST(Config, EveryParameterRoundTripsAndSetsOnlyItsOwnField) {
  for (const Parameter& parameter : listParameters()) {
    if (parameter.isPath()) {
      Config config;
      parameter.field.setSource(config, {"/data/a \"b\" 東京", "0123abcd"});
      EXPECT_EQ(parsePlan(formatPlan(config), "file").getInitialConfig(), config) << parameter.key;
      continue;
    }
    for (const double value : {parameter.field.minValue, parameter.field.maxValue}) {
      Config config;
      parameter.field.set(config, value);
      EXPECT_EQ(parsePlan(formatPlan(config), "file").getInitialConfig(), config) << parameter.key;
      for (const Parameter& other : listParameters()) {
        EXPECT_EQ(other.field.get(config), &other == &parameter ? value : other.field.get(Config()))
            << parameter.key;
      }
    }
  }
}

TEST(Config, EveryPresetTakesAFiniteTrainingStep) {
  for (const Preset& preset : listPresets()) {
    SCOPED_TRACE(preset.name);
    const std::string name(preset.name);
    EXPECT_NO_THROW(checkTrainable(makeConfig({{"preset", name}, {"cities", "100"}})));
    Learner learner(makeConfig({{"preset", name}, {"cities", "8"}, {"batch-size", "4"}, {"threads", "1"}}));
    const TensorFile before = learner.getSnapshot().save();
    EXPECT_GT(learner.trainStep(1, 1).gradientNorm, 0);
    EXPECT_TRUE(learner.getSnapshot().isFinite());
    const std::string weightName =
        name == "step-encoder" ? "policy.embedding.expand.weight" : "policy.embedding.weight";
    EXPECT_NE(learner.getSnapshot().save().tensors.at(weightName), before.tensors.at(weightName));
  }
}

TEST(Parameters, RolesMatchTheCompatibilityRulesOfStoredRuns) {
  std::set<std::string_view> architectureKeys;
  std::set<std::string_view> keysFreeOnResume;
  for (const Parameter& parameter : listParameters()) {
    if (parameter.isArchitecture()) architectureKeys.insert(parameter.key);
    if (!parameter.identifiesRun()) keysFreeOnResume.insert(parameter.key);
    EXPECT_FALSE(parameter.isArchitecture() && parameter.isLive()) << parameter.key;
  }
  EXPECT_EQ(
      architectureKeys,
      (std::set<std::string_view>{
          "embedding",     "kernel-size",          "width",          "encoder-layers", "feed-forward",
          "normalisation", "rnn-layers",           "decoder",        "glimpses",       "glimpse-keeps-state",
          "heads",         "decoder-feed-forward", "distance-prior", "local-view",     "architecture",
          "step-layers",   "near-cities",          "graph-context",  "learned-start",  "decoder-bias",
          "input-scaling"}));
  EXPECT_EQ(keysFreeOnResume, (std::set<std::string_view>{"steps", "seconds", "patience", "least-improvement",
                                                          "checkpoint-steps", "threads", "device", "kernels",
                                                          "precision", "tensorboard"}));
}

TEST(Config, SettingsOverrideThePresetInAnyOrder) {
  const Config config = makeConfig({{"heads", "2"}, {"preset", "POMO"}, {"Batch_Size", "1e2"}});
  EXPECT_EQ(config.model.encoderLayers, 6);
  EXPECT_EQ(config.model.heads, 2);
  EXPECT_EQ(config.learning.batchSize, 100);
}

TEST(Config, SettingOneBudgetClearsTheOther) {
  EXPECT_EQ(makeConfig({{"seconds", "5"}}).stopping.steps, 0);
  EXPECT_EQ(makeConfig({{"preset", "fast"}, {"steps", "9"}}).stopping.seconds, 0);
  EXPECT_EQ(makeConfig({{"steps", "9"}, {"seconds", "5"}}).stopping.steps, 9);
}

TEST(Config, InvalidSettingsAreRejectedWithTheirKey) {
  const std::vector<std::pair<Settings, std::string>> cases{
      {{{"width", "wide"}}, "width: \"wide\" is not an integer"},
      {{{"cities", "20.5"}}, "cities:"},
      {{{"epsilon", "1.5"}}, "epsilon: 1.5 is outside 0 to 1"},
      {{{"learning-rate", "nan"}}, "learning-rate:"},
      {{{"embedding", "fourier"}}, "linear, conv, deep-conv, residual-conv"},
      {{{"colour", "red"}}, "no parameter \"colour\""},
      {{{"preset", "pomo"}, {"width", "100"}}, "heads: 8 does not divide the width, 100"},
      {{{"kernel-size", "2"}}, "kernel-size:"},
      {{{"train-data", "caf\xE9/set.npz"}}, "train-data: the path is not UTF-8"},
      {{{"baseline", "shared"}}, "rollouts:"},
      {{{"steps", "0"}}, "steps:"},
      {{{"preset", "pomo"}, {"cities", "10000"}}, "cities: this run would need about"},
      {{{"embedding", "deep-conv"}, {"cities", "2000"}, {"batch-size", "60000"}}, "GiB of memory"},
  };
  for (const auto& testCase : cases)
    EXPECT_INPUT_ERROR(checkTrainable(makeConfig(testCase.first)), testCase.second);
}

TEST(Config, CommandLineFlagsRoundTrip) {
  for (const Settings& settings :
       std::vector<Settings>{{},
                             {{"preset", "fast"}, {"steps", "70"}, {"heads", "2"}},
                             {{"preset", "fast"}, {"steps", "70"}, {"seconds", "30"}},
                             {{"seconds", "1.5"}, {"learning-rate", "3e-7"}},
                             {{"steps", "3000"}, {"seconds", "9"}}}) {
    const std::string flags = formatCommandLineFlags(makeConfig(settings));
    Settings parsed;
    for (std::string_view rest = flags; !rest.empty();) {
      const std::string_view key = takeWord(rest).substr(2);
      parsed.emplace_back(key, takeWord(rest));
    }
    EXPECT_EQ(makeConfig(parsed), makeConfig(settings)) << flags;
  }
}

TEST(Config, Format1FileIgnoresLaterChangesToItsPreset) {
  const Config config = parsePlan("format = 1\npreset = \"fast\"\n", "a.toml").getInitialConfig();
  EXPECT_FALSE(config.model.localView);
  EXPECT_EQ(config.learning.loss, LossKind::Reinforce);
}

TEST(Plan, EditsTakeEffectAfterTheirStepAndRoundTrip) {
  const Plan plan = parsePlan(
      "epsilon = 0.8\nepsilon-decay = 0.5\n[[edits]]\nafter-step = 9\ncities = 20\nepsilon = 0.4\n"
      "[[Edits]]\nAfter_Step = 2\ncities = 30\nselection = 'epsilon-greedy'\n",
      "a.toml");
  EXPECT_EQ((std::array{plan.getConfigAt(2).problem.cityCount, plan.getConfigAt(3).problem.cityCount,
                        plan.getConfigAt(9).problem.cityCount, plan.getConfigAt(10).problem.cityCount}),
            (std::array<std::int64_t, 4>{20, 30, 30, 20}));
  EXPECT_EQ(plan.listStageStarts(), (std::vector<std::int64_t>{1, 3, 10}));
  EXPECT_EQ((std::array{plan.computeEpsilon(1), plan.computeEpsilon(3), plan.computeEpsilon(10),
                        plan.computeEpsilon(11)}),
            (std::array{0.8, 0.2, 0.4, 0.2}));
  EXPECT_EQ(parsePlan(formatPlan(plan), "b.toml"), plan);
  EXPECT_EQ(parsePlan(formatPlan(plan), "b.toml", {{"cities", "8"}}).getConfigAt(5).problem.cityCount, 8);
  Plan overridden = plan;
  overridden.addEdits(4, {{"cities", "9"}, {"epsilon", "0.8"}});
  EXPECT_EQ(overridden.getFinalConfig().problem.cityCount, 9);
  EXPECT_EQ(overridden.computeEpsilon(5), 0.8);
  EXPECT_INPUT_ERROR(parsePlan("\n[[edits]]\nafter-step = 1\nwidth = 8\n", "a.toml"),
                     "line 2: width: cannot change");
  EXPECT_INPUT_ERROR(parsePlan("[[edits]]\ncities = 8\n", "a.toml"), "after-step:");
}

TEST(Config, FileErrorsNameTheLine) {
  EXPECT_INPUT_ERROR(parsePlan("cities = 5\n\nwidht = 3\n", "a.toml"),
                     "a.toml: line 3: there is no parameter \"widht\"");
  EXPECT_INPUT_ERROR(parsePlan("[model]\ndecoder = pointer\n", "a.toml"), "a.toml: line 2:");
  EXPECT_INPUT_ERROR(parsePlan("# Größe\nwidth = 16°\n", "a.toml"), "a.toml: line 2:");
  EXPECT_INPUT_ERROR(parsePlan("[?model]\n", "a.toml"), "a.toml: line 1:");
  std::string deepKey = "a";
  for (int part = 0; part < 200'000; ++part) deepKey += ".a";
  EXPECT_INPUT_ERROR(parsePlan("cities = 5\n" + deepKey + " = 1\n", "a.toml"),
                     "line 2: a key has more than 16 parts");
  EXPECT_INPUT_ERROR(parsePlan("format = 99\nnovelty = 1\n", "a.toml"), "from a newer TourLab");
  EXPECT_EQ(parsePlan("\xEF\xBB\xBF[model]\r\nwidth = 32\r\n", "a.toml").getInitialConfig().model.width, 32);
}

}  // namespace
}  // namespace tourlab
