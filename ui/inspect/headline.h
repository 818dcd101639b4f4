#pragma once

#include <QString>

#include "ui/inspect/inspector_view.h"

namespace tourlab::ui {

/// The text above the canvas.
struct Headline {
  /// Requires `state.traced`.
  static Headline fromState(const InspectorState& state);

  QString title = {};        ///< such as "Step 25: city 37 → city 12"
  QString explanation = {};  ///< of the choice at the step, or of the tour
  QString score = {};        ///< the gap, or the length if there is no reference
  QString provenance = {};   ///< how the model was trained, the decoding, and the lengths behind `score`
};

}  // namespace tourlab::ui
