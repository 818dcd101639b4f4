#pragma once

#include <span>
#include <vector>

#include "core/evaluation/evaluation.h"
#include "core/run/model_source.h"

namespace tourlab {

/// Returns a PolicyMethod for each of `decodings`. `loaded` comes from `source`.
inline std::vector<Method> makePolicyMethods(const ModelSource& source, const NamedModel& loaded,
                                             std::span<const DecodeOptions> decodings, bool usesLocalSearch) {
  const std::filesystem::path path = source.getKind() == ModelSource::Kind::Bundled ? "" : source.getPath();
  std::vector<Method> methods;
  for (const DecodeOptions& decoding : decodings)
    methods.emplace_back(PolicyMethod{loaded.name, loaded.model, decoding, usesLocalSearch, path});
  return methods;
}

}  // namespace tourlab
