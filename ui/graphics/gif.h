#pragma once

#include <QImage>
#include <functional>
#include <string>

#include "core/support/parallel.h"

namespace tourlab::ui {

/// A looping GIF of about fifteen seconds, which pauses on its last frame. `renderFrame` is called from
/// several threads, and gives images of one size. Throws Cancelled if the work is stopped.
std::string encodeGif(int frameCount, const std::function<QImage(int)>& renderFrame,
                      const ExecutionContext& context);

}  // namespace tourlab::ui
