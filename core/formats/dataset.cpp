#include "core/formats/dataset.h"

#include <algorithm>

#include "core/formats/input_format.h"
#include "core/support/files.h"

namespace tourlab {

// Declares a format that its own source file defines, and appends it to `formats`.
#define REGISTER_FORMAT(format)    \
  extern const InputFormat format; \
  formats.push_back(format)

// The first match reads the file. Binary formats come first, because `getText` throws for binary content.
std::vector<InputFormat> listInputFormats() {
  std::vector<InputFormat> formats;
  REGISTER_FORMAT(kNpyFormat);
  REGISTER_FORMAT(kNpzFormat);
  REGISTER_FORMAT(kXlsxFormat);
  REGISTER_FORMAT(kKmzFormat);
  REGISTER_FORMAT(kUnsupportedFormat);
  REGISTER_FORMAT(kGpxFormat);
  REGISTER_FORMAT(kKmlFormat);
  REGISTER_FORMAT(kGeoJsonFormat);
  REGISTER_FORMAT(kJsonArrayFormat);
  REGISTER_FORMAT(kTsplibFormat);
  REGISTER_FORMAT(kTourLinesFormat);
  REGISTER_FORMAT(kConcordeQsFormat);
  REGISTER_FORMAT(kWktFormat);
  REGISTER_FORMAT(kTextTableFormat);
  return formats;
}

#undef REGISTER_FORMAT

namespace {

Dataset parseByContent(const FileContent& content, const ReadOptions& options) {
  for (const InputFormat& format : listInputFormats()) {
    if (!format.isMatch(content)) continue;
    if (!format.acceptsReadOptions && options != ReadOptions()) {
      throw UnusedReadOptionsError(
          "the {} format defines its coordinates; remove --coordinates and --coordinate-columns",
          format.name);
    }
    return format.parse(content, options);
  }
  throw InputError("is XML, but neither GPX nor KML");
}

}  // namespace

void checkMagnitudes(const Instance& instance) {
  // The comparison is false for NaN.
  const auto isInRange = [](double value) { return std::abs(value) <= kMaxCoordinate; };
  for (std::size_t city = 0; city < instance.points.size(); ++city) {
    const auto [x, y, z] = instance.points[city];
    if (!isInRange(x) || !isInRange(y) || !isInRange(z)) {
      throw InputError("city {} has a coordinate that is not a number within ±{:g}", city + 1,
                       kMaxCoordinate);
    }
  }
  if (!std::ranges::all_of(instance.weights, isInRange))
    throw InputError("a distance is outside ±{:g}", kMaxCoordinate);
}

Dataset parseDataset(std::string_view bytes, const std::string& source, const ReadOptions& options) {
  return prefixErrorsWithSource(source, [&] {
    const FileContent content(bytes, source);
    Dataset dataset = parseByContent(content, options);
    std::ranges::for_each(dataset.instances, checkMagnitudes);
    dataset.name = content.getPath().stem().string();
    for (int index = 0; Instance& instance : dataset.instances) instance.sourceIndex = index++;
    if (dataset.instances.size() == 1) dataset.instances[0].sourceName = dataset.name;
    if (dataset.instances.size() == 1 && dataset.instances[0].name.empty())
      dataset.instances[0].name = dataset.name;
    return dataset;
  });
}

Dataset readDataset(const std::filesystem::path& path, const ReadOptions& options) {
  return parseDataset(readFile(path), path.string(), options);
}

}  // namespace tourlab
