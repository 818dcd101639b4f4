#include "core/run/run_result.h"

#include <sstream>

#include "core/formats/toml.h"
#include "core/support/names.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

template <class Value>
Value getRequired(const toml::table& table, std::string_view key, const std::string& source) {
  if (const auto value = table.at_path(key).value<Value>()) return *value;
  throw InputError("{}: is truncated or corrupt: the key {} is missing or has the wrong type", source, key);
}

}  // namespace

std::string RunResult::formatSummary() const {
  if (status == Status::Diverged) {
    return fmt::format("Halted: {}. The last good checkpoint is kept; try a lower learning rate.", message);
  }
  static constexpr auto kStatusPhrases =
      std::to_array<std::string_view>({"Finished", "Stopped early", "Stopped"});
  std::string text = fmt::format("{} after {} in {:.1f} s.", getEnumName(kStatusPhrases, status),
                                 formatQuantity(steps, "step"), seconds);
  if (test) {
    text +=
        fmt::format(" On the test set the best model (step {}) has mean length {:.4f}, {:.2f}%{} above {}.",
                    bestStep.value_or(steps), test->length, test->gapPercent,
                    test->gapInterval ? fmt::format(" ± {:.2f}", *test->gapInterval) : "", test->reference);
  }
  return text;
}

std::string RunResult::toToml() const {
  toml::table table{{"status", getEnumName(kRunStatusNames, status)}, {"steps", steps}, {"seconds", seconds}};
  if (bestStep) table.insert("best-step", *bestStep);
  if (!message.empty()) table.insert("message", message);
  if (test) {
    toml::table score{
        {"length", test->length}, {"gap-percent", test->gapPercent}, {"reference", test->reference}};
    if (test->gapInterval) score.insert("gap-interval95", *test->gapInterval);
    table.insert("test", std::move(score));
  }
  std::ostringstream text;
  text << table << '\n';
  return text.str();
}

RunResult RunResult::fromToml(std::string_view toml, const std::string& source) {
  const toml::table table = parseToml(toml, source);
  RunResult result{
      parseName<Status>(kRunStatusNames, getRequired<std::string>(table, "status", source), source),
      getRequired<std::int64_t>(table, "steps", source),
      getRequired<double>(table, "seconds", source),
      table["best-step"].value<std::int64_t>(),
      std::nullopt,
      table["message"].value_or("")};
  if (table.contains("test")) {
    result.test = {getRequired<double>(table, "test.length", source),
                   getRequired<double>(table, "test.gap-percent", source),
                   table["test"]["gap-interval95"].value<double>(),
                   getRequired<std::string>(table, "test.reference", source)};
  }
  return result;
}

}  // namespace tourlab
