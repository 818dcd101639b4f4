#pragma once

#include <functional>

namespace tourlab::ui {

/// Calls the function inside an offscreen QApplication, so that it can use widgets and fonts without a
/// display.
void runWithoutDisplay(const std::function<void()>& action);

}  // namespace tourlab::ui
