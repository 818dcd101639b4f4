#include "core/sweep/scores.h"

#include <array>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "core/support/names.h"

namespace tourlab {
namespace {

// The JSON keys are part of the sweep format.
constexpr auto kOptionalNumberKeys =
    std::to_array<std::pair<const char*, std::optional<double> RunScores::*>>(
        {{"train_length", &RunScores::trainLength},
         {"validation_length", &RunScores::validationLength},
         {"validation_gap_percent", &RunScores::validationGap},
         {"test_length", &RunScores::testLength},
         {"test_gap_percent", &RunScores::testGap}});

// Format 2 stores the measurements with this prefix under a key of their own, without the prefix.
constexpr std::string_view kEpsilonPrefix = "test_length_epsilon_";
constexpr const char* kEpsilonKey = "epsilon_greedy_lengths";

// JSON has no literal for NaN or infinity, which a diverged run can produce, so they are stored as strings.
nlohmann::json encodeNumber(double number) {
  return std::isfinite(number) ? nlohmann::json(number)
                               : nlohmann::json(std::isnan(number) ? "nan" : fmt::to_string(number));
}

// 0.3.0 stored every non-finite number as null.
double decodeNumber(const nlohmann::json& json) {
  if (json.is_null() || json == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (json == "inf") return std::numeric_limits<double>::infinity();
  if (json == "-inf") return -std::numeric_limits<double>::infinity();
  return json.get<double>();
}

RunScores decodeScores(const nlohmann::json& json) {
  RunScores scores{
      .errorMessage = json.at("failure"), .stepCount = json.at("steps"), .seconds = json.at("seconds")};
  if (json.contains("end"))
    scores.endStatus = parseName<RunResult::Status>(kRunStatusNames, json["end"].get<std::string>(), "end");
  for (const auto& [name, member] : kOptionalNumberKeys) {
    if (json.contains(name)) scores.*member = decodeNumber(json[name]);
  }
  for (const nlohmann::json& gap : json.at("round_gaps")) scores.roundGaps.push_back(decodeNumber(gap));
  for (const auto& item : json.at(kEpsilonKey).items())
    scores.measurements[std::string(kEpsilonPrefix) + item.key()] = decodeNumber(item.value());
  if (json.contains("measurements")) {
    for (const auto& item : json["measurements"].items())
      scores.measurements[item.key()] = decodeNumber(item.value());
  }
  scores.settings = json.value("settings", scores.settings);
  scores.roundFractions = json.value("round_fractions", scores.roundFractions);
  return scores;
}

}  // namespace

std::optional<RunScores> RunScores::readFromFile(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return std::nullopt;
  const std::string text = readFile(file);
  try {
    return decodeScores(nlohmann::json::parse(text));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void RunScores::writeToFile(const std::filesystem::path& file) const {
  nlohmann::json json{{"failure", errorMessage},
                      {"steps", stepCount},
                      {"seconds", seconds},
                      {"round_gaps", nlohmann::json::array()},
                      {"round_fractions", roundFractions},
                      {"settings", settings},
                      {kEpsilonKey, nlohmann::json::object()}};
  if (endStatus) json["end"] = getEnumName(kRunStatusNames, *endStatus);
  for (const auto& [name, member] : kOptionalNumberKeys) {
    if (const std::optional<double>& number = this->*member) json[name] = encodeNumber(*number);
  }
  for (const double gap : roundGaps) json["round_gaps"].push_back(encodeNumber(gap));
  for (const auto& [name, value] : measurements) {
    if (name.starts_with(kEpsilonPrefix)) {
      json[kEpsilonKey][name.substr(kEpsilonPrefix.size())] = encodeNumber(value);
    } else {
      json["measurements"][name] = encodeNumber(value);
    }
  }
  writeFileAtomically(file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

ScoresByName readCombinedScores(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return {};
  const std::string text = readFile(file);
  try {
    ScoresByName scoresByName;
    const auto json = nlohmann::json::parse(text);
    for (const auto& item : json.items()) scoresByName[item.key()] = decodeScores(item.value());
    return scoresByName;
  } catch (const std::exception& error) {
    throw InputError("{}: is corrupt: {}", file.string(), replaceControlCharacters(error.what()));
  }
}

}  // namespace tourlab
