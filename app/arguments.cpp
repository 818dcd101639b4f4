#include "app/arguments.h"

#include <CLI/CLI.hpp>

#include "core/support/error.h"
#include "core/support/names.h"

namespace tourlab::app {
namespace {

bool parseFlagValue(const std::string& name, const std::string& value) {
  // Each true value is at an odd index.
  static constexpr auto kValues =
      std::to_array<std::string_view>({"false", "true", "no", "yes", "off", "on", "0", "1"});
  return parseName<int>(kValues, value, name) % 2 == 1;
}

bool isFlagOn(const CLI::Option& flag) {
  if (flag.count() == 0) return false;
  const std::string name = formatFlag(flag.get_single_name());
  const bool isOn = parseFlagValue(name, flag.results().front());
  for (const std::string& value : flag.results()) {
    if (parseFlagValue(name, value) != isOn) throw InputError("{} is given as both true and false", name);
  }
  return isOn;
}

}  // namespace

Arguments::Arguments(const std::string& description, const std::string& version, Action action)
    : Arguments(std::make_shared<CLI::App>(description, "tourlab"), std::move(action)) {
  app_->set_version_flag("--version", version);
  app_->require_subcommand(0, 1);
}

Arguments& Arguments::addCommand(const std::string& name, const std::string& description, Action action) {
  const auto command = std::make_shared<CLI::App>(description, name);
  app_->add_subcommand(command);
  command->require_subcommand(0, 1);
  command->set_help_flag("-h,--help", "Print this help");
  return *commands_.emplace_back(new Arguments(command, std::move(action)));
}

Arguments& Arguments::addOption(const std::string& name, const std::string& placeholder,
                                const std::string& help, const std::string& group) {
  CLI::Option* added = app_->add_option(name)->description(help)->type_name(placeholder)->group(group);
  if (name.starts_with('-')) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return *this;
}

Arguments& Arguments::addPositionalList(const std::string& name, const std::string& help) {
  app_->add_option(name)
      ->description(help)
      ->type_name("PATH")
      ->expected(-1)
      ->allow_extra_args()
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return *this;
}

Arguments& Arguments::addFlag(const std::string& name, const std::string& help) {
  app_->add_flag(name, help);
  return *this;
}

void Arguments::parseAndRun(int argc, char** argv) {
  try {
    app_->parse(argc, argv);
  } catch (const CLI::Success& helpOrVersion) {
    app_->exit(helpOrVersion);
    return;
  } catch (const CLI::ParseError& error) {
    throw InputError("{}; see --help", error.what());
  }
  runSelectedAction();
}

void Arguments::runSelectedAction() const {
  // Rejects a bad flag value before the action can write anything.
  for (const CLI::Option* option : app_->get_options()) {
    if (option->get_expected_min() == 0) isFlagOn(*option);
  }
  const auto selected =
      std::ranges::find_if(commands_, [](const auto& command) { return command->app_->parsed(); });
  selected == commands_.end() ? action_(*this) : (*selected)->runSelectedAction();
}

std::vector<std::string> splitArguments(const std::string& line) {
  std::vector<std::string> words;
  char quote = 0;
  bool inWord = false;
  for (const char c : line) {
    if (quote == 0 && c == ' ') {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw InputError("{} has an unterminated quote", quoteForMessage(line));
  return words;
}

bool Arguments::isDeclared(const std::string& name) const {
  return app_->get_option_no_throw(name) != nullptr;
}

bool Arguments::has(const std::string& name) const {
  const CLI::Option* option = app_->get_option(name);
  return option->get_expected_min() == 0 ? isFlagOn(*option) : option->count() > 0;
}

std::vector<std::string> Arguments::getAll(const std::string& name) const {
  return app_->get_option(name)->results();
}

std::string Arguments::getString(const std::string& name) const {
  if (!has(name)) throw InputError("{} is required; see --help", name);
  const std::vector<std::string> values = getAll(name);
  for (const std::string& value : values) {
    if (value != values.front()) {
      throw InputError("{} takes one value, but is given as {} and as {}", name,
                       quoteForMessage(values.front()), quoteForMessage(value));
    }
  }
  return values.front();
}

double Arguments::getReal(const std::string& name, double defaultValue, double minimum,
                          double maximum) const {
  if (!has(name)) return defaultValue;
  const auto value = parseReal(getString(name));
  if (!value || *value < minimum || *value > maximum) {
    throw InputError("{}: {} is not a number from {} to {}", name, quoteForMessage(getString(name)), minimum,
                     maximum);
  }
  return *value;
}

std::int64_t Arguments::getInteger(const std::string& name, std::int64_t defaultValue, std::int64_t minimum,
                                   std::int64_t maximum) const {
  const double value = getReal(name, static_cast<double>(defaultValue), static_cast<double>(minimum),
                               static_cast<double>(maximum));
  if (value != std::floor(value))
    throw InputError("{}: {} is not an integer", name, quoteForMessage(getString(name)));
  return static_cast<std::int64_t>(value);
}

void Arguments::rejectOptions(const std::vector<std::string>& names, const std::string& reason) const {
  for (const std::string& name : names) {
    if (has(name)) throw InputError("{} {}", name, reason);
  }
}

}  // namespace tourlab::app
