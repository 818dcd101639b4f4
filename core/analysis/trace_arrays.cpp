#include "core/analysis/trace_arrays.h"

#include <fmt/format.h>
#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include "core/formats/numpy_array.h"
#include "core/formats/zip_archive.h"
#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

using Array = TensorFile::Array;

void checkArchiveSize(const Trace& trace) {
  const ModelConfig& config = trace.getModel().getConfig().model;
  const auto cityCount = static_cast<double>(trace.getTour().size());
  if (cityCount < 2) throw InputError("a tour of one city has no steps to trace");
  const auto matrixCount = static_cast<double>(std::ssize(trace.computeCompactAttention(1).views) +
                                               config.getEncoderLayerCount() * config.heads + 1);
  if (sizeof(float) * matrixCount * cityCount * cityCount > kMaxFileBytes)
    throw InputError(
        "the arrays of {} cities would exceed 2 GiB; without --out, the trace is streamed as CSV", cityCount);
}

// A city that cannot be selected has the logit -infinity.
Array computeLogits(const Trace& trace, const std::stop_token& stop) {
  const std::int64_t cityCount = std::ssize(trace.getTour());
  Array logits{{cityCount - 1, cityCount},
               std::vector((cityCount - 1) * cityCount, -std::numeric_limits<float>::infinity())};
  trace.forEachCompactAttention(
      [&](int step, const StepAttention& attention) {
        for (const int city : std::span(trace.getTour()).subspan(step)) {
          if (const std::optional<float> score = attention.findCityScore(city))
            logits.values[(step - 1) * cityCount + city] =
                static_cast<float>(clipScore(*score, trace.getModel().getConfig().model.scoreClip));
        }
      },
      stop);
  return logits;
}

// Appends `weights` to the array of `view`, whose axis `headAxis` counts the heads.
void appendView(const AttentionView& view, std::vector<std::int64_t> shape, std::size_t headAxis,
                std::map<std::string, Array>& arrays) {
  Array& array = arrays[fmt::format("attention_{}", view.name)];
  shape[headAxis] = std::max<std::int64_t>(view.head, array.shape.empty() ? 0 : array.shape[headAxis]);
  array.shape = std::move(shape);
  array.values.insert(array.values.end(), view.weights.begin(), view.weights.end());
}

}  // namespace

std::string encodeTraceArrays(const Trace& trace, const Instance& instance, const ExecutionContext& context) {
  checkArchiveSize(trace);
  const std::int64_t cityCount = instance.cityCount;
  std::map<std::string, Array> arrays;
  trace.forEachEncoderAttention(
      [&](const AttentionView& view) { appendView(view, {0, cityCount, cityCount}, 0, arrays); });
  trace.forEachStepAttention(
      [&](int step, const std::vector<AttentionView>& views) {
        for (const AttentionView& view : views) appendView(view, {cityCount - 1, 0, cityCount}, 1, arrays);
        context.reportProgress(step / static_cast<double>(cityCount));
      },
      context.stopToken);
  arrays["logits"] = computeLogits(trace, context.stopToken);
  for (LayerVectors& layer : trace.computeLayerVectors())
    arrays[fmt::format("embeddings_{}", layer.name)] = std::move(layer.vectors);

  std::deque<std::string> contents;
  std::vector<ZipMember> members;
  const auto addMember = [&](const std::string& name, std::string content) {
    members.push_back({name + ".npy", contents.emplace_back(std::move(content))});
  };
  std::vector<double> coordinates;
  for (const Point& point : instance.points) coordinates.insert(coordinates.end(), {point.x, point.y});
  addMember("tour", encodeNpy<std::int32_t>(trace.getTour(), {cityCount}));
  addMember("coordinates", encodeNpy<double>(coordinates, {cityCount, 2}));
  for (auto& [name, array] : arrays)
    addMember(name, encodeNpy<float>(std::exchange(array.values, {}), array.shape));
  return encodeZip(members);
}

}  // namespace tourlab
