// A libFuzzer target for every reader: each must return a valid result or throw InputError.

#include <cmath>
#include <cstdlib>

#include "core/config/config_file.h"
#include "core/formats/dataset.h"
#include "core/formats/length_table.h"
#include "core/formats/safetensors.h"
#include "core/formats/torch_checkpoint.h"
#include "core/formats/tour_file.h"
#include "core/formats/zip_archive.h"
#include "core/problem/layout.h"
#include "core/support/error.h"

namespace {

using namespace tourlab;

void checkInvariant(bool condition) {
  if (!condition) std::abort();
}

void checkDataset(const Dataset& dataset) {
  checkInvariant(!dataset.instances.empty());
  for (const Instance& instance : dataset.instances) {
    checkInvariant(instance.cityCount >= 1 &&
                   std::isfinite(computeTourLength(instance, makeIdentityTour(instance.cityCount))));
    checkInvariant(instance.cityNames.empty() || std::ssize(instance.cityNames) == instance.cityCount);
    for (const Point& point : computePlanarLayout(instance)) checkInvariant(std::isfinite(point.x + point.y));
    checkInvariant(!instance.getCityLabel(instance.cityCount - 1).empty());
  }
}

// A mutated archive fails its checksum, so the XML readers get the input inside a valid workbook. The input
// is both the worksheet and the shared strings.
std::string wrapInWorkbook(std::string_view xml) {
  return encodeZip({{"xl/workbook.xml", R"(<workbook><sheets><sheet name="a" id="a"/></sheets></workbook>)"},
                    {"xl/_rels/workbook.xml.rels", R"(<r><r Id="a" Type="/worksheet" Target="a.xml"/>)"
                                                   R"(<r Type="/sharedStrings" Target="a.xml"/></r>)"},
                    {"xl/a.xml", xml}});
}

// Returns false if `read` rejects its input.
template <class Reader>
bool tryReading(const Reader& read) {
  try {
    read();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (!tryReading([&] { checkDataset(parseDataset(bytes, "fuzz")); })) {
    const ReadOptions options = size % 2 == 0 ? ReadOptions{CoordinateSystem::LatLon, {"2", "1"}}
                                              : ReadOptions{CoordinateSystem::Plane};
    tryReading([&] { checkDataset(parseDataset(bytes, size % 8 == 1 ? "fuzz.qs" : "fuzz", options)); });
  }
  if (bytes.starts_with("<worksheet"))
    tryReading([&] { checkDataset(parseDataset(wrapInWorkbook(bytes), "fuzz")); });
  tryReading([&] {
    const Instance square = Instance::fromPoints({{0, 0}, {1, 0}, {1, 1}, {0, 1}});
    checkInvariant(isPermutation(parseTour(FileContent(bytes), square), square.cityCount));
  });
  tryReading([&] { decodeTorchCheckpoint(bytes); });
  tryReading([&] { parseLengthRows(bytes); });
  tryReading([&] { decodeSafetensors(bytes, "fuzz"); });
  tryReading([&] { parseStoredPlan(bytes, "fuzz"); });
  return 0;
}
