#pragma once

#include <stop_token>
#include <string>

namespace tourlab::ui {

/// Shows the window until it is closed or `stop` is requested. Either path may be empty. Throws InputError if
/// `file` does not exist, and std::runtime_error if there is no display.
void runApplication(const std::string& file, const std::string& workspace, const std::stop_token& stop);

}  // namespace tourlab::ui
