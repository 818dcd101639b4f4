#include "core/run/metrics.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

#include "core/formats/csv_cells.h"
#include "core/formats/delimited.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeader =
    "step,seconds,train_length,actor_loss,critic_loss,entropy,gradient_norm,validation_length,"
    "validation_gap_percent,learning_rate,epsilon";

std::string_view getHeader(MetricsColumns columns) {
  return columns == MetricsColumns::Current ? kHeader : kHeader.substr(0, kHeader.find(",learning_rate"));
}

int countCells(std::string_view line) { return static_cast<int>(std::ranges::count(line, ',')) + 1; }

std::string_view takeCell(std::string_view& line) {
  const std::string_view cell = line.substr(0, line.find(','));
  line.remove_prefix(std::min(line.size(), cell.size() + 1));
  return cell;
}

[[noreturn]] void throwInvalidCell(std::string_view line, int column, int columnCount) {
  if (countCells(line) != columnCount)
    throw InputError("expected {} cells, got {}", columnCount, countCells(line));
  std::string_view headings = kHeader;
  for (; column > 0; --column) {
    takeCell(headings);
    takeCell(line);
  }
  throw InputError("{}: expected a number, got {}", takeCell(headings), quoteForMessage(takeCell(line)));
}

// `line` must end with a line terminator.
MetricsRow parseRow(std::string_view line, MetricsColumns columns) {
  static const std::array columnCounts{countCells(getHeader(MetricsColumns::Format2)), countCells(kHeader)};
  const int columnCount = columnCounts[static_cast<std::size_t>(columns)];
  line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  std::string_view remainder = line;
  int column = 0;
  const auto takeValue = [&](const auto& parse, bool isRequired) {
    const std::size_t remainingBytes = remainder.size();
    const std::string_view cell = takeCell(remainder);
    const auto value = cell.empty() ? std::nullopt : parse(cell);
    const bool isLastCell = cell.size() == remainingBytes;
    if ((!value && (isRequired || !cell.empty())) || isLastCell != (column == columnCount - 1))
      throwInvalidCell(line, column, columnCount);
    ++column;
    return value;
  };
  const auto takeOptional = [&] { return takeValue(parseReal, /*isRequired=*/false); };
  const auto takeRequired = [&] { return takeValue(parseReal, /*isRequired=*/true).value_or(0); };
  MetricsRow row{takeValue(parseInteger, /*isRequired=*/true).value_or(0),
                 takeRequired(),
                 {takeRequired(), takeRequired(), takeOptional(), takeRequired(), takeRequired()},
                 takeOptional(),
                 takeOptional()};
  if (columns == MetricsColumns::Format2) return row;
  const std::optional<double> learningRate = takeOptional();
  const std::optional<double> epsilon = takeOptional();
  if (learningRate && epsilon) row.scheduled = {*learningRate, *epsilon};
  return row;
}

// Advances the cursor past the next terminated line. Returns false if there is none.
bool readLine(std::ifstream& file, MetricsCursor& cursor) {
  constexpr std::size_t kMaxLineBytes = 512;
  std::array<char, kMaxLineBytes> buffer{};
  file.getline(buffer.data(), buffer.size());
  if (file.bad()) throw InputError("cannot read the file");
  if (file.eof()) return false;
  if (file.fail()) throw InputError("is longer than {} bytes", kMaxLineBytes);
  cursor.lastLine.assign(buffer.data(), file.gcount()).back() = '\n';
  cursor.offset += cursor.lastLine.size();
  return true;
}

// Seeks to the cursor, or resets both if the file was rewritten.
void seekToCursor(std::ifstream& file, MetricsCursor& cursor) {
  std::string line(cursor.lastLine.size(), '\0');
  file.seekg(static_cast<std::streamoff>(cursor.offset - line.size()));
  if (!line.empty() && file.read(line.data(), std::ssize(line)) && line == cursor.lastLine) return;
  cursor = {};
  file.clear();
  file.seekg(0);
}

// `text` must end with a line terminator.
std::string_view getLastLine(std::string_view text) {
  return text.substr(text.size() < 2 ? 0 : text.rfind('\n', text.size() - 2) + 1);
}

}  // namespace

std::string formatMetricsCsv(std::span<const MetricsRow> rows, bool includesHeader, MetricsColumns columns) {
  std::string csv = includesHeader ? std::string(getHeader(columns)) + '\n' : "";
  for (const MetricsRow& row : rows) {
    const StepResult& result = row.result;
    fmt::format_to(std::back_inserter(csv), "{},{:.4f},{:.7g},{:.7g},{},{:.7g},{:.7g},{},{}", row.step,
                   row.seconds, result.trainLength, result.actorLoss,
                   result.criticLoss ? fmt::format("{:.7g}", *result.criticLoss) : "", result.entropy,
                   result.gradientNorm, formatCsvNumber(row.validationLength),
                   formatCsvNumber(row.validationGap));
    if (columns == MetricsColumns::Current)
      csv += row.scheduled
                 ? fmt::format(",{:.7g},{:.7g}", row.scheduled->learningRate, row.scheduled->epsilon)
                 : ",,";
    csv += '\n';
  }
  return csv;
}

void fillMissingGaps(std::span<MetricsRow> rows, const Plan& plan, const ReferenceLengths& referenceLengths) {
  for (MetricsRow& row : rows) {
    if (row.validationLength && !row.validationGap &&
        plan.getConfigAt(row.step).problem.cityCount == referenceLengths.cityCount)
      row.validationGap = computeGapPercent(*row.validationLength, referenceLengths.referenceLength);
  }
}

void forEachMetricsRow(const fs::path& path, MetricsCursor& cursor,
                       const std::function<void(const MetricsRow&)>& visit, const std::stop_token& stop) {
  if (!fs::exists(path)) {
    cursor = {};
    return;
  }
  // One descriptor serves the whole read, so an atomic replacement of the file cannot shift the offsets.
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("{}: cannot open the file", path.string());
  seekToCursor(file, cursor);
  if (cursor.offset == 0) {
    if (!prefixErrorsWithSource(path.string() + ": line 1", [&] { return readLine(file, cursor); })) return;
    const std::string_view header = trimWhitespace(cursor.lastLine);
    cursor.columns =
        header == getHeader(MetricsColumns::Format2) ? MetricsColumns::Format2 : MetricsColumns::Current;
    if (header != getHeader(cursor.columns))
      throw InputError("{}: line 1: expected the header {}", path.string(), kHeader);
  }
  while (!stop.stop_requested()) {
    MetricsRow row;
    try {
      if (!readLine(file, cursor)) return;
      row = parseRow(cursor.lastLine, cursor.columns);
      if (row.step != cursor.rowCount + 1)
        throw InputError("expected step {}, got {}", cursor.rowCount + 1, row.step);
    } catch (InputError& error) {
      error.prefixWith(fmt::format("{}: line {}", path.string(), cursor.rowCount + 2));
      throw;
    }
    ++cursor.rowCount;
    visit(row);
  }
  throw Cancelled();
}

void forEachMetricsRow(const fs::path& path, const std::function<void(const MetricsRow&)>& visit,
                       const std::stop_token& stop) {
  MetricsCursor cursor;
  forEachMetricsRow(path, cursor, visit, stop);
}

void updateMetrics(const fs::path& path, MetricsCursor& cursor, std::vector<MetricsRow>& rows) {
  forEachMetricsRow(path, cursor, [&](const MetricsRow& row) {
    if (row.step == 1) rows.clear();
    rows.push_back(row);
  });
  if (cursor.rowCount == 0) rows.clear();
}

std::vector<MetricsRow> readMetrics(const fs::path& path) {
  std::vector<MetricsRow> rows;
  forEachMetricsRow(path, [&](const MetricsRow& row) { rows.push_back(row); });
  return rows;
}

MetricsRow readLatestMetrics(const fs::path& path) {
  constexpr std::uintmax_t kTailBytes = 128 << 10;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return {};
  const std::string tail = readFilePart(path, size - std::min(size, kTailBytes), std::min(size, kTailBytes));
  // The first line is the header or incomplete, and the last may be unterminated.
  std::string_view lines = std::string_view(tail).substr(0, tail.rfind('\n') + 1);
  lines.remove_prefix(lines.find('\n') + 1);
  if (lines.empty()) return {};
  return prefixErrorsWithSource(path.string() + ": near its end", [&] {
    const MetricsColumns columns = countCells(getLastLine(lines)) < countCells(kHeader)
                                       ? MetricsColumns::Format2
                                       : MetricsColumns::Current;
    MetricsRow latest = parseRow(getLastLine(lines), columns);
    // The two validation cells are the only adjacent ones that may be empty.
    const std::string_view emptyValidation = columns == MetricsColumns::Current ? ",,," : ",,\n";
    while (!lines.empty() && getLastLine(lines).find(emptyValidation) != std::string_view::npos)
      lines.remove_suffix(getLastLine(lines).size());
    if (lines.empty()) return latest;
    const MetricsRow validated = parseRow(getLastLine(lines), columns);
    latest.validationLength = validated.validationLength;
    latest.validationGap = validated.validationGap;
    return latest;
  });
}

}  // namespace tourlab
