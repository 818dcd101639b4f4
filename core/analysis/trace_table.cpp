#include "core/analysis/trace_table.h"

#include <fmt/compile.h>

#include "core/support/error.h"
#include "core/support/files.h"

namespace tourlab {
namespace {

using ChunkWriter = std::function<void(std::string_view)>;

void writeCityTable(const Trace& trace, const ExecutionContext& context, const ChunkWriter& write) {
  const Tour& tour = trace.getTour();
  const auto cityCount = static_cast<int>(tour.size());
  const auto writeRow = [&](int step, const AttentionView& view, int from, const float* weights) {
    if (context.stopToken.stop_requested()) throw Cancelled();
    fmt::memory_buffer csv;
    for (int to = 0; to < cityCount; ++to) {
      fmt::format_to(fmt::appender(csv), FMT_COMPILE("{},{},{},{},{},{}\n"), step, view.name, view.head,
                     from + 1, to + 1, weights[to]);
    }
    write({csv.data(), csv.size()});
  };

  write("step,view,head,from,to,weight\n");
  for (int layer = 1; layer <= trace.getModel().getConfig().model.getEncoderLayerCount(); ++layer) {
    for (const AttentionView& view : trace.computeEncoderAttention(layer)) {
      for (int from = 0; from < cityCount; ++from)
        writeRow(0, view, from, &view.weights[static_cast<std::size_t>(from) * cityCount]);
    }
  }
  for (int step = 1; step < cityCount; ++step) {
    for (const AttentionView& view : trace.computeStepAttention(step))
      writeRow(step, view, tour[step - 1], view.weights.data());
    context.reportProgress(static_cast<double>(step) / cityCount);
  }
}

// Returns the columns `token` to `cities` of each token.
std::vector<std::string> formatTokenColumns(const StepTokens& tokens) {
  std::vector<std::string> columns{fmt::format("current,{},,,1", tokens.currentCity + 1),
                                   fmt::format("destination,{},,,1", tokens.destinationCity + 1)};
  for (const int city : tokens.nearCities) columns.push_back(fmt::format("near,{},,,1", city + 1));
  for (int cell = 0; cell < kCellCount; ++cell) {
    if (const int cityCount = tokens.cells[cell].count; cityCount > 0)
      columns.push_back(
          fmt::format("cell,,{},{},{}", cell / kSectorCount + 1, cell % kSectorCount + 1, cityCount));
  }
  return columns;
}

void writeTokenTable(const Trace& trace, const ExecutionContext& context, const ChunkWriter& write) {
  if (!trace.getModel().getConfig().model.isStepEncoder())
    throw InputError("--tokens: requires a model with architecture step-encoder");
  write("step,view,head,from,token,city,ring,sector,cities,weight\n");
  const auto cityCount = static_cast<int>(trace.getTour().size());
  for (int step = 1; step < cityCount; ++step) {
    if (context.stopToken.stop_requested()) throw Cancelled();
    const auto [views, tokens, scores] = trace.computeCompactAttention(step);
    const std::vector<std::string> columns = formatTokenColumns(*tokens);
    fmt::memory_buffer csv;
    for (const AttentionView& view : views) {
      for (std::size_t token = 0; token < columns.size(); ++token) {
        fmt::format_to(fmt::appender(csv), FMT_COMPILE("{},{},{},{},{},{}\n"), step, view.name, view.head,
                       tokens->currentCity + 1, columns[token], view.tokenWeights[token]);
      }
    }
    write({csv.data(), csv.size()});
    context.reportProgress(static_cast<double>(step) / cityCount);
  }
}

// A lower bound for a long tour, which rejects it before its table fills the memory.
double estimateMinTableBytes(const Trace& trace, TraceTable table) {
  constexpr double kMinRowBytes = 18;
  const auto cityCount = static_cast<double>(trace.getTour().size());
  if (cityCount < 2) return 0;
  const auto [views, tokens, scores] = trace.computeCompactAttention(1);
  const double rowsPerView =
      table == TraceTable::Tokens && tokens ? static_cast<double>(tokens->nearCities.size()) : cityCount;
  return kMinRowBytes * rowsPerView * static_cast<double>(views.size()) * (cityCount - 1);
}

}  // namespace

void writeTraceCsv(const Trace& trace, TraceTable table, const ExecutionContext& context,
                   const ChunkWriter& write) {
  (table == TraceTable::Tokens ? writeTokenTable : writeCityTable)(trace, context, write);
}

std::string formatTraceCsv(const Trace& trace, const ExecutionContext& context, TraceTable table) {
  const auto checkSize = [](double byteCount) {
    if (byteCount > static_cast<double>(kMaxFileBytes))
      throw InputError("the trace table exceeds 2 GiB; `tourlab trace` can stream it");
  };
  checkSize(estimateMinTableBytes(trace, table));
  std::string csv;
  writeTraceCsv(trace, table, context, [&](std::string_view chunk) {
    checkSize(static_cast<double>(csv.size()));
    csv += chunk;
  });
  return csv;
}

}  // namespace tourlab
