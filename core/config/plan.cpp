#include "core/config/plan.h"

#include <cmath>
#include <limits>

namespace tourlab {

Config Plan::getConfigAt(std::int64_t stepNumber) const {
  Config config = initialConfig_;
  for (const Edit& edit : edits_) {
    if (edit.afterStep < stepNumber) edit.parameter->field.set(config, edit.value);
  }
  return config;
}

Config Plan::getFinalConfig() const { return getConfigAt(std::numeric_limits<std::int64_t>::max()); }

double Plan::computeEpsilon(std::int64_t stepNumber) const {
  Config config = initialConfig_;
  std::int64_t lastDecayedStep = 1;
  const auto decayTo = [&](std::int64_t step) {
    config.learning.epsilon *=
        std::pow(config.learning.epsilonDecay, std::max<std::int64_t>(0, step - lastDecayedStep));
    lastDecayedStep = step;
  };
  for (const Edit& edit : edits_) {
    if (edit.afterStep >= stepNumber || !edit.parameter->key.starts_with("epsilon")) continue;
    decayTo(edit.afterStep + 1);
    edit.parameter->field.set(config, edit.value);
  }
  decayTo(stepNumber);
  return config.learning.epsilon;
}

std::vector<std::int64_t> Plan::listStageStarts() const {
  std::vector<std::int64_t> starts{1};
  for (const Edit& edit : edits_) {
    if (edit.parameter->key == "cities" && edit.afterStep > 0) starts.push_back(edit.afterStep + 1);
  }
  return starts;
}

std::int64_t Plan::findStageStart(std::int64_t stepNumber) const {
  const std::vector<std::int64_t> starts = listStageStarts();
  return *(std::ranges::upper_bound(starts, std::max<std::int64_t>(1, stepNumber)) - 1);
}

void Plan::addEdits(std::int64_t afterStep, const Settings& changes) {
  for (const auto& [key, text] : changes) {
    const Parameter& parameter = findParameter(key);
    if (!parameter.isLive()) throw InputError("{}: cannot change during a run; fork the run instead", key);
    Config changed;
    parameter.parseValue(changed, text);
    const Edit newEdit{afterStep, &parameter, parameter.field.get(changed)};
    std::erase_if(edits_, [&](const Edit& other) {
      return other.afterStep >= afterStep && other.parameter == &parameter;
    });
    const bool hasDecayed = parameter.key == "epsilon" && computeEpsilon(afterStep + 1) != newEdit.value;
    if (parameter.field.get(getConfigAt(afterStep + 1)) == newEdit.value && !hasDecayed) continue;
    // Edits of one step are sorted in the order of the parameter table, so that equivalent plans compare
    // equal.
    const auto getSortKey = [](const Edit& edit) { return std::pair(edit.afterStep, edit.parameter); };
    edits_.insert(std::ranges::upper_bound(edits_, getSortKey(newEdit), {}, getSortKey), newEdit);
  }
}

Plan Plan::replaceInitialConfig(Config start, const Settings& overridden) const {
  Plan plan(std::move(start));
  for (const EditRecord& record : describeEdits(*this)) {
    if (std::ranges::count(overridden, record.key, &Settings::value_type::first) == 0)
      plan.addEdits(record.afterStep, {{record.key, record.newValue}});
  }
  return plan;
}

void Plan::checkEachConfig(void (*check)(const Config&)) const {
  check(initialConfig_);
  for (const Edit& edit : edits_) check(getConfigAt(edit.afterStep + 1));
}

std::vector<EditRecord> describeEdits(const Plan& plan) {
  std::vector<EditRecord> records;
  Config config = plan.getInitialConfig();
  for (const auto& [afterStep, parameter, value] : plan.getEdits()) {
    std::string oldValue = parameter->formatValue(config);
    parameter->field.set(config, value);
    records.push_back(
        {afterStep, std::string(parameter->key), std::move(oldValue), parameter->formatValue(config)});
  }
  return records;
}

double computeBudgetFraction(const StoppingConfig& config, std::int64_t steps, double seconds) {
  return std::max(config.steps > 0 ? static_cast<double>(steps) / static_cast<double>(config.steps) : 0,
                  config.seconds > 0 ? seconds / config.seconds : 0);
}

}  // namespace tourlab
