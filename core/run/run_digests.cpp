#include "core/run/run_digests.h"

#include <nlohmann/json.hpp>

#include <bit>

#include "core/support/error.h"
#include "core/support/random.h"

namespace tourlab {
namespace {

constexpr const char* kDigestsKey = "tourlab.digests";

}  // namespace

std::uint64_t computePolicyDigest(const Model& model) {
  std::uint64_t digest = 0;
  for (const auto& [name, tensor] : model.save().tensors) {
    if (name.starts_with(kBaselinePrefix)) continue;
    for (const float value : tensor.values) digest = mixHash(digest, std::bit_cast<std::uint32_t>(value));
  }
  return digest;
}

std::optional<std::uint64_t> RunDigests::findPolicyDigest(const std::filesystem::path& checkpointFile) const {
  const auto entry = policies.find(checkpointFile.filename().string());
  return entry == policies.end() ? std::nullopt : std::optional(entry->second);
}

void RunDigests::writeTo(TensorFile& checkpoint) const {
  checkpoint.metadata[kDigestsKey] =
      nlohmann::json{{"metrics", metrics.value()}, {"policies", policies}}.dump();
}

RunDigests RunDigests::readFrom(const TensorFile& checkpoint) {
  const auto entry = checkpoint.metadata.find(kDigestsKey);
  if (entry == checkpoint.metadata.end()) return {};
  try {
    const nlohmann::json json = nlohmann::json::parse(entry->second);
    RunDigests digests{json.at("metrics").get<std::uint64_t>()};
    json.at("policies").get_to(digests.policies);
    return digests;
  } catch (const nlohmann::json::exception&) {
    throw InputError("{}: its metadata entry {} is corrupt", checkpoint.source, kDigestsKey);
  }
}

}  // namespace tourlab
