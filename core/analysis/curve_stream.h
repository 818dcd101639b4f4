#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "core/analysis/curves.h"

/// Learning curves as lazy streams, so that memory does not grow with the step count. A source can be opened
/// any number of times, on any thread; each call returns a reader that starts at the beginning. Readers throw
/// Cancelled if a stop is requested.
namespace tourlab {

/// Returns the next rows, which are valid until the next call; an empty span marks the end.
using MetricsReader = std::function<std::span<const MetricsRow>()>;
using MetricsSource = std::function<MetricsReader(const std::stop_token&)>;

/// The rows that the metrics file has now. Rows that are appended later are not read, so all readers agree.
MetricsSource openMetricsFile(const std::filesystem::path& path);

/// The mean reference length that the row's validation gap is relative to; none if it has no gap.
std::optional<double> recoverReferenceLength(const MetricsRow& row);

struct CurveSample {
  double x = 0;
  double y = 0;
  /// The range of the averaged curves; none for a single curve.
  std::optional<double> minY = {};
  std::optional<double> maxY = {};
  bool operator==(const CurveSample&) const = default;
};

/// Returns the samples in the order of x, and then none.
using CurveReader = std::function<std::optional<CurveSample>()>;
using CurveSource = std::function<CurveReader(const std::stop_token&)>;

/// The training gap is relative to the mean reference length of the validation set, so it is omitted where
/// that is unknown or the training sizes vary.
CurveSource selectCurve(MetricsSource metrics, Plan plan, CurveMetric metric, XAxis xAxis);

/// A centred moving average over `windowFraction` of the samples. The window narrows towards the ends.
CurveSource smoothCurve(CurveSource curve, double windowFraction);

/// The mean and the range of `curves` at each x of the first curve that all of them cover. The others are
/// interpolated linearly.
CurveSource averageCurves(std::vector<CurveSource> curves);

/// Enough points for any figure: its width is at most 36,000 pixels.
inline constexpr std::size_t kMaxPlottedPointCount = 1 << 17;

/// Reads a curve into memory. A curve with more than `maxPointCount` samples, which must be a multiple of 4,
/// is divided into equal buckets. It keeps its two ends and the lowest and highest sample of each bucket, so
/// spikes are preserved.
Band collectCurve(const CurveSource& curve, std::size_t maxPointCount, const std::stop_token& stop);

}  // namespace tourlab
