#include "core/analysis/curve_stream.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "core/support/error.h"

namespace tourlab {
namespace {

class MetricsFileReader {
 public:
  MetricsFileReader(std::filesystem::path path, std::int64_t maxStep, std::stop_token stop)
      : path_(std::move(path)), maxStep_(maxStep), stop_(std::move(stop)) {}

  std::span<const MetricsRow> operator()() {
    constexpr std::size_t kBatchSize = 4096;
    if (stop_.stop_requested()) throw Cancelled();
    rows_.clear();
    if (lastStep_ == maxStep_) return {};
    std::stop_source batchEnd;
    const auto addRow = [&](const MetricsRow& row) {
      if (row.step <= lastStep_) return;  // the file was rewritten, so the cursor restarted at step 1
      lastStep_ = row.step;
      rows_.push_back(row);
      if (rows_.size() == kBatchSize || lastStep_ == maxStep_) batchEnd.request_stop();
    };
    try {
      forEachMetricsRow(path_, cursor_, addRow, batchEnd.get_token());
    } catch (const Cancelled&) {
      return rows_;
    }
    throw InputError("{}: was truncated to step {} while it was being read", path_.string(),
                     cursor_.rowCount);
  }

 private:
  std::filesystem::path path_;
  std::int64_t maxStep_;
  std::stop_token stop_;
  MetricsCursor cursor_;
  std::int64_t lastStep_ = 0;
  std::vector<MetricsRow> rows_;
};

std::optional<double> getMetricValue(const MetricsRow& row, CurveMetric metric,
                                     std::optional<double> referenceLength) {
  const StepResult& result = row.result;
  switch (metric) {
    case CurveMetric::ValidationGap:
      return row.validationGap;
    case CurveMetric::ValidationLength:
      return row.validationLength;
    case CurveMetric::ValidationReward:
      return row.validationLength ? std::optional(-*row.validationLength) : std::nullopt;
    case CurveMetric::TrainGap:
      return referenceLength ? std::optional(computeGapPercent(result.trainLength, *referenceLength))
                             : std::nullopt;
    case CurveMetric::TrainLength:
      return result.trainLength;
    case CurveMetric::TrainReward:
      return -result.trainLength;
    case CurveMetric::ActorLoss:
      return result.actorLoss;
    case CurveMetric::CriticLoss:
      return result.criticLoss;
    case CurveMetric::Entropy:
      return result.entropy;
    case CurveMetric::GradientNorm:
      break;
  }
  return result.gradientNorm;
}

class MetricReader {
 public:
  MetricReader(MetricsReader readRows, Plan plan, CurveMetric metric, XAxis xAxis)
      : readRows_(std::move(readRows)),
        plan_(std::move(plan)),
        config_(plan_.getInitialConfig()),
        metric_(metric),
        xAxis_(xAxis) {}

  std::optional<CurveSample> operator()() {
    while (true) {
      if (rows_.empty()) rows_ = readRows_();
      if (rows_.empty()) return std::nullopt;
      const MetricsRow& row = rows_.front();
      rows_ = rows_.subspan(1);
      if (const std::optional<CurveSample> sample = makeSample(row)) return sample;
    }
  }

 private:
  std::optional<CurveSample> makeSample(const MetricsRow& row) {
    for (; editIndex_ < plan_.getEdits().size() && plan_.getEdits()[editIndex_].afterStep < row.step;
         ++editIndex_)
      config_ = plan_.getConfigAt(row.step);
    instanceCount_ += static_cast<double>(config_.learning.batchSize);
    if (row.validationLength) referenceLength_ = recoverReferenceLength(row);
    const std::optional<double> value =
        getMetricValue(row, metric_, config_.problem.minCities == 0 ? referenceLength_ : std::nullopt);
    if (!value) return std::nullopt;
    return CurveSample{xAxis_ == XAxis::Step      ? static_cast<double>(row.step)
                       : xAxis_ == XAxis::Seconds ? row.seconds
                                                  : instanceCount_,
                       *value};
  }

  MetricsReader readRows_;
  Plan plan_;
  Config config_;
  CurveMetric metric_;
  XAxis xAxis_;
  std::span<const MetricsRow> rows_;
  std::size_t editIndex_ = 0;
  double instanceCount_ = 0;
  std::optional<double> referenceLength_;
};

// The sum of the first `count` values of a curve, for a `count` that never decreases.
class PrefixSum {
 public:
  explicit PrefixSum(CurveReader readSample) : readSample_(std::move(readSample)) {}

  double advanceTo(std::size_t count) {
    for (; count_ < count; ++count_) sum_ += readSample_().value().y;
    return sum_;
  }

 private:
  CurveReader readSample_;
  std::size_t count_ = 0;
  double sum_ = 0;
};

// The value of a curve at an x that never decreases.
class Interpolator {
 public:
  explicit Interpolator(CurveReader readSample) : readSample_(std::move(readSample)) {}

  std::optional<double> advanceTo(double x) {
    if (!previous_ && !next_) next_ = readSample_();
    while (next_ && next_->x < x) previous_ = std::exchange(next_, readSample_());
    if (next_ && next_->x == x) return next_->y;
    if (!next_ || !previous_) return std::nullopt;
    return std::lerp(previous_->y, next_->y, (x - previous_->x) / (next_->x - previous_->x));
  }

 private:
  CurveReader readSample_;
  std::optional<CurveSample> previous_;
  std::optional<CurveSample> next_;
};

// Keeps the extremes of each bucket. When `maxPointCount` is reached, the bucket size doubles.
class Downsampler {
 public:
  explicit Downsampler(std::size_t maxPointCount) : maxBucketCount_(maxPointCount / 2) {}

  void addPoint(CurvePoint point) {
    last_ = {pointCount_, point};
    if (pointCount_ == 0) first_ = last_;
    if (pointCount_++ % bucketSize_ != 0) {
      buckets_.back().merge({last_, last_});
      return;
    }
    if (buckets_.size() == maxBucketCount_) mergeBucketPairs();
    buckets_.push_back({last_, last_});
  }

  Curve makeCurve() const {
    if (pointCount_ == 0) return {};
    std::vector<CurvePoint> points{first_.point};
    std::size_t lastIndex = 0;
    const auto append = [&](const IndexedPoint& next) {
      if (std::exchange(lastIndex, next.index) != next.index) points.push_back(next.point);
    };
    for (const auto& [lowest, highest] : buckets_) {
      append(lowest.index < highest.index ? lowest : highest);
      append(lowest.index < highest.index ? highest : lowest);
    }
    append(last_);
    return Curve(std::move(points));
  }

 private:
  struct IndexedPoint {
    std::size_t index = 0;
    CurvePoint point = {};
  };
  struct Bucket {
    IndexedPoint lowest;
    IndexedPoint highest;

    // Ties go to opposite ends, so that a bucket of two points keeps both.
    void merge(const Bucket& later) {
      if (later.lowest.point.y < lowest.point.y) lowest = later.lowest;
      if (later.highest.point.y >= highest.point.y) highest = later.highest;
    }
  };

  void mergeBucketPairs() {
    for (std::size_t i = 0; i < buckets_.size() / 2; ++i) {
      buckets_[i] = buckets_[2 * i];
      buckets_[i].merge(buckets_[2 * i + 1]);
    }
    buckets_.resize(buckets_.size() / 2);
    bucketSize_ *= 2;
  }

  std::size_t maxBucketCount_;
  std::size_t bucketSize_ = 2;
  std::size_t pointCount_ = 0;
  IndexedPoint first_;
  IndexedPoint last_;
  std::vector<Bucket> buckets_;
};

}  // namespace

MetricsSource openMetricsFile(const std::filesystem::path& path) {
  return [path, maxStep = readLatestMetrics(path).step](const std::stop_token& stop) -> MetricsReader {
    return MetricsFileReader(path, maxStep, stop);
  };
}

std::optional<double> recoverReferenceLength(const MetricsRow& row) {
  if (!row.validationLength || !row.validationGap) return std::nullopt;
  return *row.validationLength / (1 + *row.validationGap / 100);
}

CurveSource selectCurve(MetricsSource metrics, Plan plan, CurveMetric metric, XAxis xAxis) {
  return [metrics = std::move(metrics), plan = std::move(plan), metric, xAxis](const std::stop_token& stop) {
    return CurveReader(MetricReader(metrics(stop), plan, metric, xAxis));
  };
}

CurveSource smoothCurve(CurveSource curve, double windowFraction) {
  if (windowFraction == 0) return curve;
  return [curve = std::move(curve), windowFraction](const std::stop_token& stop) -> CurveReader {
    std::size_t count = 0;
    for (const CurveReader readSample = curve(stop); readSample();) ++count;
    const auto radius =
        static_cast<std::size_t>(std::lround(windowFraction * static_cast<double>(count) / 2));
    if (radius == 0) return curve(stop);
    return [count, radius, readSample = curve(stop), head = PrefixSum(curve(stop)),
            tail = PrefixSum(curve(stop)), nextIndex = std::size_t{0}]() mutable {
      std::optional<CurveSample> sample = readSample();
      if (!sample) return sample;
      const std::size_t index = nextIndex++;
      const std::size_t remainingCount = count - 1 - index;
      // A one-sided window would bias a slope, so it narrows on both sides. It keeps a quarter of the radius
      // before the last samples, which would otherwise not be smoothed at all.
      const std::size_t leftCount = std::min({radius, index, std::max(remainingCount, radius / 4)});
      const std::size_t rightCount = std::min(leftCount, remainingCount);
      sample->y = (head.advanceTo(index + rightCount + 1) - tail.advanceTo(index - leftCount)) /
                  static_cast<double>(leftCount + rightCount + 1);
      return sample;
    };
  };
}

CurveSource averageCurves(std::vector<CurveSource> curves) {
  return [curves = std::move(curves)](const std::stop_token& stop) -> CurveReader {
    std::vector<Interpolator> others;
    for (const CurveSource& curve : std::span(curves).subspan(1)) others.emplace_back(curve(stop));
    return [readSample = curves.front()(stop), others]() mutable -> std::optional<CurveSample> {
      while (const std::optional<CurveSample> first = readSample()) {
        CurveSample mean{first->x, first->y, first->y, first->y};
        const bool isCovered = std::ranges::all_of(others, [&](Interpolator& other) {
          const std::optional<double> value = other.advanceTo(first->x);
          if (value) mean = {mean.x, mean.y + *value, std::min(mean.minY, value), std::max(mean.maxY, value)};
          return value.has_value();
        });
        mean.y /= static_cast<double>(others.size() + 1);
        if (isCovered) return mean;
      }
      return std::nullopt;
    };
  };
}

Band collectCurve(const CurveSource& curve, std::size_t maxPointCount, const std::stop_token& stop) {
  Downsampler line(maxPointCount);
  Downsampler lowerEdge(maxPointCount);
  Downsampler upperEdge(maxPointCount);
  const CurveReader readSample = curve(stop);
  while (const std::optional<CurveSample> sample = readSample()) {
    line.addPoint({sample->x, sample->y});
    if (sample->minY) lowerEdge.addPoint({sample->x, *sample->minY});
    if (sample->maxY) upperEdge.addPoint({sample->x, *sample->maxY});
  }
  return {line.makeCurve(), lowerEdge.makeCurve(), upperEdge.makeCurve()};
}

}  // namespace tourlab
