#include "core/config/config_file.h"

#include <cmath>

#include "core/support/files.h"
#include "core/support/random.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

// Reals are drawn over many orders of magnitude, with a full mantissa.
double drawValue(const Parameter& parameter, Random& random) {
  const double fraction = std::pow(random.nextUniform(), random.nextIndex(2) == 0 ? 1 : 40);
  const double value = std::lerp(parameter.field.minValue, parameter.field.maxValue, fraction);
  return parameter.field.type == Parameter::Type::Real ? value : std::round(value);
}

Plan drawPlan(Random& random) {
  Config config;
  config.preset = listPresets()[random.nextIndex(static_cast<int>(listPresets().size()))].name;
  config.weightInitialisation =
      static_cast<WeightInitialisation>(random.nextIndex(kWeightInitialisationNames.size()));
  for (const Parameter& parameter : listParameters())
    parameter.field.set(config, drawValue(parameter, random));
  Plan plan(config);
  for (std::int64_t step = random.nextIndex(3); random.nextIndex(4) != 0; step += random.nextIndex(20)) {
    for (const Parameter& parameter : listParameters()) {
      if (!parameter.isLive() || random.nextIndex(4) != 0) continue;
      parameter.field.set(config, drawValue(parameter, random));
      plan.addEdits(step, {{std::string(parameter.key), parameter.formatValue(config)}});
    }
  }
  return plan;
}

std::string readFixture(const std::string& runName) {
  return readFile(testing::getSourceDirectory() / "tests/data" / runName / "config.toml");
}

TEST(ConfigFile, RandomPlansRoundTrip) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed, RandomStream::Test);
    const Plan plan = drawPlan(random);
    const std::string toml = formatPlan(plan);
    ASSERT_EQ(parsePlan(toml, "config.toml"), plan) << toml;
  }
}

TEST(StoredConfig, EveryTruncationIsRejected) {
  Plan plan(testing::makeTinyConfig());
  plan.addEdits(2, {{"cities", "12"}, {"learning-rate", "0.00125"}});
  plan.addEdits(4, {{"steps", "250"}});
  const std::string toml = formatPlan(plan);
  EXPECT_EQ(parseStoredPlan(toml, "config.toml"), plan);
  for (std::size_t size = 0; size < toml.size(); ++size)
    EXPECT_INPUT_ERROR(parseStoredPlan(toml.substr(0, size), "config.toml"), "config.toml: ")
        << size << " bytes";
}

TEST(StoredConfig, ErrorNamesWhatIsMissing) {
  const std::string toml = readFixture("format-2-run");
  const auto truncateAt = [&](const std::string& text) { return toml.substr(0, toml.find(text)); };
  EXPECT_INPUT_ERROR(parseStoredPlan("", "a.toml"),
                     "a.toml: is truncated or incomplete: the key format is missing");
  EXPECT_INPUT_ERROR(parseStoredPlan(truncateAt("optimiser"), "a.toml"), "the key optimiser is missing");
  EXPECT_INPUT_ERROR(parseStoredPlan(truncateAt("cities = 8"), "a.toml"), "table after step 10 is empty");
  EXPECT_INPUT_ERROR(parseStoredPlan(toml.substr(0, toml.size() - 2), "a.toml"),
                     "does not end with a line break");
}

TEST(StoredConfig, CompleteFilesOfFormats1And2Load) {
  const std::string format1 = readFixture("format-1-run");
  EXPECT_EQ(parseStoredPlan(format1, "a.toml").getInitialConfig().stopping.steps, 20);
  EXPECT_INPUT_ERROR(parseStoredPlan(format1.substr(0, format1.find("precision")), "a.toml"),
                     "precision is missing");
  EXPECT_EQ(parseStoredPlan(readFixture("format-2-run"), "a.toml").getFinalConfig().problem.cityCount, 8);
}

TEST(UserConfig, OmittedKeysTakeThePresetsValues) {
  EXPECT_EQ(parsePlan("", "a.toml").getInitialConfig(), Config());
  EXPECT_EQ(parsePlan("format = 2\npreset = 'pomo'\nedit-count = 3\nwidth = 32", "a.toml").getInitialConfig(),
            makeConfig({{"preset", "pomo"}, {"width", "32"}}));
}

}  // namespace
}  // namespace tourlab
