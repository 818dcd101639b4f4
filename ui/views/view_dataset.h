#pragma once

#include <QJsonObject>
#include <cstdint>
#include <memory>
#include "core/formats/dataset.h"

namespace tourlab::ui {

/// The most cities and explicit distances that a saved view embeds.
inline constexpr std::int64_t kMaxEmbeddedValueCount = 200'000;

/// Stores a generated set as its recipe and a small dataset in full. Of a larger one, it stores only the name
/// and a hash.
QJsonObject encodeViewDataset(const Dataset& dataset);

/// Returns null if `encoded` describes `current`, so that nothing needs to be opened. Throws InputError if it
/// is malformed, or if it names another dataset without containing it.
std::shared_ptr<Dataset> decodeViewDataset(const QJsonObject& encoded, const Dataset& current);

}  // namespace tourlab::ui
