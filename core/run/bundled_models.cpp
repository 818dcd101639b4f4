#include "core/run/named_model.h"
#include "core/support/names.h"

// The assembler embeds the files, because a C++ array of several megabytes is slow to compile.
#define TOURLAB_EMBED(symbol, name)                                                   \
  __asm__(".pushsection .rodata\n" #symbol "Begin:\n.incbin \"resources/models/" name \
          ".safetensors\"\n" #symbol "End:\n.popsection");                            \
  extern "C" __attribute__((visibility("hidden"))) const char symbol##Begin[], symbol##End[];

// NOLINTBEGIN(modernize-avoid-c-arrays)
TOURLAB_EMBED(general, "general")
TOURLAB_EMBED(tsp20, "tsp20")
TOURLAB_EMBED(tsp50, "tsp50")
TOURLAB_EMBED(tsp100, "tsp100")
TOURLAB_EMBED(pointerLinear, "pointer-linear")
TOURLAB_EMBED(pointerDeepConv, "pointer-deep-conv")
TOURLAB_EMBED(thesisPointer, "thesis-pointer")
TOURLAB_EMBED(thesisSelfAttention, "thesis-self-attention")
// NOLINTEND(modernize-avoid-c-arrays)

namespace tourlab {

std::span<const std::string_view> getBundledModelNames() {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"general", "tsp20", "tsp50", "tsp100", "pointer-linear",
                                       "pointer-deep-conv", "thesis-pointer", "thesis-self-attention"});
  return kNames;
}

std::vector<std::string> listBundledAndUntrainedNames() {
  std::vector<std::string> names(getBundledModelNames().begin(), getBundledModelNames().end());
  for (const std::string_view name : getBundledModelNames())
    names.push_back(std::string(name).append(kUntrainedSuffix));
  return names;
}

NamedModel loadBundledModel(std::string_view name) {
  const auto files = std::to_array<std::string_view>({{generalBegin, generalEnd},
                                                      {tsp20Begin, tsp20End},
                                                      {tsp50Begin, tsp50End},
                                                      {tsp100Begin, tsp100End},
                                                      {pointerLinearBegin, pointerLinearEnd},
                                                      {pointerDeepConvBegin, pointerDeepConvEnd},
                                                      {thesisPointerBegin, thesisPointerEnd},
                                                      {thesisSelfAttentionBegin, thesisSelfAttentionEnd}});
  const bool isUntrained = name.ends_with(kUntrainedSuffix);
  if (isUntrained) name.remove_suffix(kUntrainedSuffix.size());
  const auto index =
      parseName<std::size_t>(getBundledModelNames(), name, "no such run, file or bundled model");
  const std::string source(getBundledModelNames()[index]);
  const Model model(decodeSafetensors(files[index], source));
  if (!isUntrained) return {formatModelLabel(source, model.getConfig()), model, source};
  Config config = model.getConfig();
  config.weightInitialisation = WeightInitialisation::Seed;
  config.learning.imitationFraction = 0;
  const std::string untrainedName = source + std::string(kUntrainedSuffix);
  return {untrainedName, Model::makeUntrained(config), untrainedName};
}

}  // namespace tourlab
