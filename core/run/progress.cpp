#include "core/run/progress.h"

#include <nlohmann/json.hpp>

#include "core/support/error.h"

namespace tourlab {

namespace {
constexpr const char* kProgressKey = "tourlab.progress";
}

bool Progress::recordValidation(double length, const Config& config) {
  const bool isFirstValidation = bestStep == 0;
  if (isFirstValidation || length < earlyStoppingBestLength * (1 - config.stopping.minDeltaPercent / 100)) {
    earlyStoppingBestLength = length;
    validationsWithoutImprovement = 0;
  } else {
    ++validationsWithoutImprovement;
  }
  if (!isFirstValidation && length >= bestLength) return false;
  bestStep = step;
  bestLength = length;
  return true;
}

void Progress::writeTo(TensorFile& checkpoint) const {
  // The keys are part of the run format.
  const nlohmann::json json{{"step", step},
                            {"seconds", seconds},
                            {"bestStep", bestStep},
                            {"bestLength", bestLength},
                            {"lengthToBeat", earlyStoppingBestLength},
                            {"staleValidations", validationsWithoutImprovement}};
  checkpoint.metadata[kProgressKey] = json.dump();
}

Progress Progress::readFrom(const TensorFile& checkpoint) {
  try {
    const nlohmann::json json = nlohmann::json::parse(checkpoint.metadata.at(kProgressKey));
    return {json.at("step").get<std::int64_t>(),     json.at("seconds").get<double>(),
            json.at("bestStep").get<std::int64_t>(), json.at("bestLength").get<double>(),
            json.at("lengthToBeat").get<double>(),   json.at("staleValidations").get<std::int64_t>()};
  } catch (const std::exception&) {
    throw InputError("{}: holds no training state to resume from", checkpoint.source);
  }
}

}  // namespace tourlab
