#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace tourlab::app {

inline std::string formatFlag(std::string_view name) { return "--" + std::string(name); }

/// Splits at spaces outside quotes, and drops the quotes. Nothing is expanded.
std::vector<std::string> splitArguments(const std::string& line);

/// The options of the program or of one command. It wraps CLI11, which is slow to compile, and parses numbers
/// independently of the locale. No value is dropped: a command reads every value of an option with `getAll`,
/// or reads a single value, which rejects conflicting repeats.
class Arguments {
 public:
  using Action = std::function<void(const Arguments&)>;

  /// `action` runs when no command is given.
  Arguments(const std::string& description, const std::string& version, Action action);

  Arguments& addCommand(const std::string& name, const std::string& description, Action action);

  /// A name without dashes is positional.
  Arguments& addOption(const std::string& name, const std::string& placeholder, const std::string& help,
                       const std::string& group = "OPTIONS");
  /// Any number of positional arguments.
  Arguments& addPositionalList(const std::string& name, const std::string& help);
  Arguments& addFlag(const std::string& name, const std::string& help);

  /// Runs the chosen command's action, or prints the help or the version. Throws InputError for bad usage.
  void parseAndRun(int argc, char** argv);

  /// Whether the command has an option with this name. `has` throws for one that it does not have.
  bool isDeclared(const std::string& name) const;
  /// False for a flag given as `--name=false`.
  bool has(const std::string& name) const;
  std::vector<std::string> getAll(const std::string& name) const;
  /// Throws InputError if the option is missing or is repeated with different values.
  std::string getString(const std::string& name) const;
  /// These throw InputError if the value is not a number of that type or is out of range.
  double getReal(const std::string& name, double defaultValue, double minimum, double maximum) const;
  std::int64_t getInteger(const std::string& name, std::int64_t defaultValue, std::int64_t minimum,
                          std::int64_t maximum) const;

  /// Throws InputError if any of `names` was given; `reason` follows the name in the message.
  void rejectOptions(const std::vector<std::string>& names, const std::string& reason) const;

 private:
  Arguments(std::shared_ptr<CLI::App> app, Action action)
      : app_(std::move(app)), action_(std::move(action)) {}

  void runSelectedAction() const;

  std::shared_ptr<CLI::App> app_;
  Action action_;
  std::vector<std::unique_ptr<Arguments>> commands_;
};

}  // namespace tourlab::app
