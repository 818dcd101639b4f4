#include "core/support/version.h"

namespace tourlab {

const char* getVersion() { return TOURLAB_VERSION; }

}  // namespace tourlab
