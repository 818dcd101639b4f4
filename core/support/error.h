#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace tourlab {

/// Invalid user input: a file, a flag or a parameter. The message is one line that names
/// the cause. The command line exits with status 2 for these, and 1 for any other exception.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}

  /// Puts "`source`: " before the message in place, so that a rethrow keeps the derived type.
  void prefixWith(std::string_view source) {
    std::runtime_error::operator=(std::runtime_error(fmt::format("{}: {}", source, what())));
  }
};

/// Returns `read()`. If it throws InputError, the message is prefixed with `source`.
template <class Read>
auto prefixErrorsWithSource(std::string_view source, const Read& read) {
  try {
    return read();
  } catch (InputError& error) {
    error.prefixWith(source);
    throw;
  }
}

/// Thrown on a stop request by a computation that has no useful partial result.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace tourlab
