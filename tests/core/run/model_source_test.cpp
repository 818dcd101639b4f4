#include "core/run/model_source.h"

#include "tests/support/expectations.h"

namespace tourlab {
namespace {

TEST(ModelSource, ParsesAndLoadsEachKind) {
  const std::filesystem::path run = testing::getSourceDirectory() / "tests/data/format-2-edited-run";
  const std::filesystem::path stepFile = run / "checkpoints/step-000000016.safetensors";
  EXPECT_EQ(ModelSource::parse("tsp20"), ModelSource::fromBundledName("tsp20"));
  EXPECT_EQ(ModelSource::parse(run), ModelSource::fromRun(run));
  EXPECT_EQ(ModelSource::parse(stepFile), ModelSource::fromFile(stepFile));
  EXPECT_EQ(ModelSource::parse("./tsp20").getKind(), ModelSource::Kind::File);

  EXPECT_EQ(ModelSource::parse("tsp20").load().name, "tsp20 (taught)");
  EXPECT_EQ(ModelSource::parse(stepFile).load().name, "format-2-edited-run/step-000000016");
  EXPECT_TRUE(ModelSource::fromRun(run).load().model.save().tensors ==
              readSafetensors(run / "checkpoints/best.safetensors").tensors);
  const NamedModel stepModel = ModelSource::fromRun(run, 16).load();
  EXPECT_EQ(stepModel.name, "format-2-edited-run after 16 steps");
  EXPECT_TRUE(stepModel.model.save().tensors == readSafetensors(stepFile).tensors);
  EXPECT_INPUT_ERROR(ModelSource::fromRun(run, 17).load(), "step-000000017.safetensors: is missing");
}

}  // namespace
}  // namespace tourlab
