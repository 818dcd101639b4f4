#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/neural/trace.h"

namespace tourlab {

enum class TraceTable : std::uint8_t {
  Cities,  ///< a row for each step, view and city
  Tokens,  ///< a row for each step, view and token of a step encoder
};

/// Passes the output of `tourlab trace` to `write` in chunks, because its size can be quadratic in the city
/// count. Throws Cancelled if stopped, and InputError if the model has no such table.
void writeTraceCsv(const Trace& trace, TraceTable table, const ExecutionContext& context,
                   const std::function<void(std::string_view)>& write);
/// Returns the same output as one string. Throws InputError if it exceeds 2 GiB.
std::string formatTraceCsv(const Trace& trace, const ExecutionContext& context,
                           TraceTable table = TraceTable::Cities);

}  // namespace tourlab
