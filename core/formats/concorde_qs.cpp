// Concorde's .qs format: a line "NODE_COUNT EDGE_COUNT", one "x y" line for each node, and one
// "FROM TO WEIGHT" line for each edge, with 0-based node indices.

#include <algorithm>
#include <optional>

#include "core/formats/input_format.h"
#include "core/formats/point_collector.h"
#include "core/formats/text_input.h"

namespace tourlab {
namespace {

struct Counts {
  std::int64_t nodeCount;
  std::int64_t edgeCount;
};

std::optional<Counts> parseCounts(std::string_view line) {
  const auto nodeCount = parseInteger(takeWord(line));
  const auto edgeCount = parseInteger(takeWord(line));
  if (!nodeCount || !edgeCount || *nodeCount < 1 || *edgeCount < 0 || !line.empty()) return std::nullopt;
  return Counts{*nodeCount, *edgeCount};
}

int countWords(std::string_view line) {
  int wordCount = 0;
  while (!takeWord(line).empty()) ++wordCount;
  return wordCount;
}

// Returns the reason if the lines after the header disagree with its counts.
std::optional<std::string> findLayoutError(LineReader lines, const Counts& counts) {
  for (const auto& [lineCount, wordCount] :
       {std::pair(counts.nodeCount, 2), std::pair(counts.edgeCount, 3)}) {
    for (std::int64_t i = 0; i < lineCount; ++i) {
      lines.readNextLine();
      if (lines.isAtEnd()) return "the file ends early";
      if (countWords(lines.getLine()) != wordCount)
        return fmt::format("line {} does not have {} numbers", lines.getLineNumber(), wordCount);
    }
  }
  lines.readNextLine();
  return lines.isAtEnd() ? std::nullopt
                         : std::optional(fmt::format("line {} follows them", lines.getLineNumber()));
}

// The header is also a valid row of an "x y" table. Without the extension, the counts must match, and edges
// or decimal coordinates must distinguish the header from the nodes.
bool isConcordeQs(const FileContent& content) {
  LineReader lines(content.getText());
  if (toLowerCase(content.getPath().extension().string()) == ".qs") return true;
  const std::optional<Counts> counts = parseCounts(lines.getLine());
  if (!counts || findLayoutError(lines, *counts)) return false;
  lines.readNextLine();
  return counts->edgeCount > 0 || std::ranges::count(lines.getLine(), '.') == 2;
}

// The edges are a drawing, such as a tour or a triangulation. They do not restrict the instance.
Dataset parseConcordeQs(const FileContent& content, const ReadOptions& options) {
  LineReader lines(content.getText());
  const std::optional<Counts> counts = parseCounts(lines.getLine());
  if (!counts) throw InputError("does not start with a node count and an edge count");
  if (const auto reason = findLayoutError(lines, *counts))
    throw InputError("declares {} nodes and {} edges, but {}", counts->nodeCount, counts->edgeCount, *reason);
  PointCollector points("line");
  for (std::int64_t node = 0; node < counts->nodeCount; ++node) {
    lines.readNextLine();
    std::string_view rest = lines.getLine();
    points.addPoint(lines.getLineNumber(),
                    {lines.requireReal(takeWord(rest)), lines.requireReal(takeWord(rest))});
  }
  return std::move(points).makeDataset(options, CoordinateSystem::Plane);
}

}  // namespace

extern const InputFormat kConcordeQsFormat{.name = "Concorde .qs",
                                           .filePatterns = "*.qs",
                                           .isMatch = isConcordeQs,
                                           .parse = parseConcordeQs,
                                           .acceptsReadOptions = true};

}  // namespace tourlab
