#include "core/formats/wkt.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/formats/coordinate_checks.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr auto kGeometryTypes =
    std::to_array<std::string_view>({"point", "multipoint", "linestring", "multilinestring", "polygon",
                                     "multipolygon", "geometrycollection"});
// WGS 84 (2D and 3D), ETRS89, NAD83, NAD27, GDA94, GDA2020, NZGD2000, JGD2000, JGD2011, SIRGAS 2000,
// CGCS2000.
constexpr auto kGeographicSrids =
    std::to_array<std::int64_t>({4326, 4979, 4258, 4269, 4267, 4283, 7844, 4167, 4612, 6668, 4674, 4490});
constexpr int kMaxNestingDepth = 8;

bool isPunctuation(char c) { return c == '(' || c == ')' || c == ',' || c == ';' || c == '='; }

struct GeometryTag {
  std::string type;
  std::string dimensions;  ///< "", "z", "m" or "zm"
};

// Boost.Geometry's read_wkt is not used: it has no SRID, and sets a missing coordinate to 0.
class WktParser {
 public:
  WktParser(std::string_view text, int line) : text_(text), line_(line) { takeToken(); }

  bool isAtEnd() const { return token_.empty(); }
  int getLine() const { return line_; }

  bool takeIf(std::string_view lowerCaseToken) {
    if (token_.size() != lowerCaseToken.size() || toLowerCase(token_) != lowerCaseToken) return false;
    takeToken();
    return true;
  }

  std::optional<std::int64_t> takeSrid() {
    if (!takeIf("srid") || !takeIf("=")) return std::nullopt;
    const auto srid = parseInteger(takeToken());
    takeIf(";");
    return srid;
  }

  // Succeeds only if a coordinate list or EMPTY follows, so that the name "Point Pleasant" is no geometry.
  std::optional<GeometryTag> takeTag() {
    const auto* const type = std::ranges::find_if(kGeometryTypes, [&](std::string_view name) {
      return toLowerCase(token_.substr(0, name.size())) == name;
    });
    if (type == kGeometryTypes.end()) return std::nullopt;
    GeometryTag tag{std::string(*type), toLowerCase(takeToken().substr(type->size()))};
    for (const std::string_view dimensions : {"z", "m", "zm"}) {
      if (takeIf(dimensions)) tag.dimensions += dimensions;
    }
    const bool hasValidDimensions = std::string_view("zm").find(tag.dimensions) != std::string_view::npos;
    WktParser lookahead = *this;
    const bool hasBody = lookahead.takeIf("empty") ||
                         (lookahead.takeIf("(") && (lookahead.token_ == "(" || parseReal(lookahead.token_) ||
                                                    tag.type == "geometrycollection"));
    return hasValidDimensions && hasBody ? std::optional(tag) : std::nullopt;
  }

  // Removes a body up to its closing parenthesis without validating it.
  void skipBody() {
    if (takeIf("empty")) return;
    for (int depth = 0; !isAtEnd();) {
      const std::string_view token = takeToken();
      depth += token == "(" ? 1 : 0;
      if (token == ")" && --depth == 0) return;
    }
  }

  void takeGeometry(std::vector<Point>& points, int depth = 0) {
    const auto tag = takeTag();
    if (!tag) throwSyntaxError("a geometry such as POINT (1 2)");
    takeBody(*tag, points, depth);
  }

  [[noreturn]] void throwSyntaxError(std::string_view expected) const {
    throw InputError("line {}: invalid WKT: expected {}, got {}", line_, expected,
                     isAtEnd() ? "the end of the text" : quoteForMessage(token_));
  }

 private:
  std::string_view takeToken() {
    const std::string_view previous = token_;
    for (; !text_.empty() && isAsciiSpace(text_.front()); text_.remove_prefix(1))
      line_ += text_.front() == '\n' ? 1 : 0;
    const auto* const end =
        std::ranges::find_if(text_, [](char c) { return isAsciiSpace(c) || isPunctuation(c); });
    token_ = text_.substr(0, std::max<std::size_t>(1, end - text_.begin()));
    text_.remove_prefix(token_.size());
    return previous;
  }

  double takeNumber() {
    const auto value = parseReal(token_);
    if (!value) throwSyntaxError("a number");
    takeToken();
    return *value;
  }

  Point takeVertex(const GeometryTag& tag) {
    Point point{takeNumber(), takeNumber()};
    const bool hasUntaggedZ = tag.dimensions.empty() && parseReal(token_);
    if (hasUntaggedZ || tag.dimensions.starts_with('z')) point.z = takeNumber();
    if (tag.dimensions.ends_with('m') || (hasUntaggedZ && parseReal(token_))) takeNumber();
    return point;
  }

  void takeBody(const GeometryTag& tag, std::vector<Point>& points, int depth) {
    if (depth > kMaxNestingDepth)
      throw InputError("line {}: WKT is nested more than {} deep", line_, kMaxNestingDepth);
    if (takeIf("empty")) throw InputError("line {}: the geometry is EMPTY, so it has no coordinates", line_);
    if (!takeIf("(")) throwSyntaxError("\"(\"");
    const std::size_t firstIndex = points.size();
    const bool isVertexList = tag.type != "geometrycollection" && token_ != "(";
    do {
      checkMaxCityCount(points.size());
      if (isVertexList) {
        points.push_back(takeVertex(tag));
      } else if (tag.type == "geometrycollection") {
        takeGeometry(points, depth + 1);
      } else {
        takeBody(tag, points, depth + 1);
      }
    } while (tag.type != "point" && takeIf(","));
    if (!takeIf(")")) throwSyntaxError("\")\"");
    const bool isRing = isVertexList && !tag.type.ends_with("point") && points.size() > firstIndex + 1 &&
                        points.back() == points[firstIndex];
    if (isRing) points.pop_back();
  }

  std::string_view text_;
  std::string_view token_;
  int line_;
};

}  // namespace

bool startsWithWktGeometry(std::string_view text) {
  if (text.find_first_of("SsPpMmLlGg") != 0) return false;
  WktParser parser(text, 0);
  parser.takeSrid();
  return parser.takeTag().has_value();
}

WktGeometry parseWktGeometry(std::string_view text, int line) {
  WktParser parser(text, line);
  WktGeometry geometry{parser.takeSrid()};
  parser.takeGeometry(geometry.points);
  if (!parser.isAtEnd()) parser.throwSyntaxError("the end of the geometry");
  return geometry;
}

std::optional<CoordinateSystem> resolveWktSystem(std::optional<std::int64_t> srid,
                                                 std::optional<CoordinateSystem> requested) {
  if (!srid || std::ranges::find(kGeographicSrids, *srid) == kGeographicSrids.end()) return requested;
  if (requested && requested != CoordinateSystem::LonLat)
    throw InputError("--coordinates contradicts SRID {}, which means lon-lat", *srid);
  return CoordinateSystem::LonLat;
}

bool isWkt(std::string_view text) {
  WktParser parser(text, 1);
  parser.takeSrid();
  if (!parser.takeTag()) return false;
  parser.skipBody();
  if (!parser.takeIf(",")) parser.takeIf(";");
  parser.takeSrid();
  return parser.isAtEnd() || parser.takeTag();
}

Dataset parseWkt(std::string_view text, const ReadOptions& options) {
  WktParser parser(text, 1);
  std::optional<std::int64_t> firstSrid;
  std::vector<Point> points;
  std::vector<int> lines;
  while (!parser.isAtEnd()) {
    const int line = parser.getLine();
    const auto srid = parser.takeSrid();
    if (points.empty()) firstSrid = srid;
    if (srid != firstSrid)
      throw InputError("line {}: the SRID differs from that of the first geometry", line);
    parser.takeGeometry(points);
    lines.resize(points.size(), line);
    if (!parser.takeIf(",")) parser.takeIf(";");
  }
  const ReadOptions resolved{resolveWktSystem(firstSrid, options.coordinateSystem),
                             options.coordinateColumns};
  const auto describeRecord = [&](std::size_t i) {
    return fmt::format("line {} (vertex {})", lines[i], i + 1);
  };
  Dataset dataset;
  dataset.instances.push_back(interpretUnlabelledPoints(std::move(points), resolved, describeRecord, true));
  return dataset;
}

}  // namespace tourlab
