#pragma once

namespace tourlab {

/// Returns the release number, such as "0.4.0".
const char* getVersion();

}  // namespace tourlab
