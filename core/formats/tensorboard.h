#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tourlab {

struct TensorBoardScalar {
  std::string_view tag;
  double value = 0;
};

/// The first record of an event file. `wallTime` is in seconds since 1970.
std::string encodeTensorBoardHeader(double wallTime);

/// The record of one step's scalars.
std::string encodeTensorBoardEvent(double wallTime, std::int64_t step,
                                   std::span<const TensorBoardScalar> scalars);

}  // namespace tourlab
