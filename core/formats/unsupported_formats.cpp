// Recognises binary formats that TourLab does not read, so that the error names the format and a conversion.

#include <algorithm>
#include <array>
#include <optional>

#include "core/formats/input_format.h"
#include "core/formats/zip_archive.h"

namespace tourlab {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kPickleMessage =
    "is a Python pickle, which TourLab does not read because loading one can execute code; save the "
    "coordinates as .npz with numpy.savez(\"set.npz\", locs=array)";

struct Signature {
  std::string_view magicBytes;
  std::string_view message;
  std::size_t offset = 0;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"\x80\x02", kPickleMessage},
    {"\x80\x03", kPickleMessage},
    {"\x80\x04", kPickleMessage},
    {"\x80\x05", kPickleMessage},
    {"]q\0"sv, kPickleMessage},
    {"(lp0\n", kPickleMessage},
    {"(dp0\n", kPickleMessage},
    {"cnumpy.", kPickleMessage},
    {"\xD0\xCF\x11\xE0", "is an .xls or password-protected workbook; save it as .xlsx without a password"},
    {"PK\x03\x04", "is a zip archive that is not .xlsx, .kmz or .npz; extract the file to read"},
    {"ustar\0"sv, "is a tar archive; extract the file to read", 257},
    {"ustar  \0"sv, "is a tar archive; extract the file to read", 257},
    {"\x1F\x8B", "is compressed with gzip twice; decompress it once"},
    {"1AY&SY", "is compressed with bzip2; decompress it, or use gzip", 4},
    {"\xFD"
     "7zXZ",
     "is compressed with xz; decompress it, or use gzip"},
    {"\x28\xB5\x2F\xFD", "is compressed with Zstandard; decompress it, or use gzip"},
    {"PAR1\x15", "is a Parquet file; export it as CSV"},
    {"SQLite format 3\0"sv, "is a GeoPackage or SQLite database; export the points as GeoJSON or CSV"},
    {"\0\0\x27\x0A"sv, "is a shapefile; export the points as GeoJSON or CSV"},
    {"%PDF-", "is a PDF document; save the table as CSV or .xlsx"},
});

std::optional<std::string_view> findErrorMessage(std::string_view bytes) {
  // torch.save writes a zip archive around a pickle.
  if (hasZipMember(bytes, ".pkl")) return kPickleMessage;
  if (hasZipMember(bytes, "mimetype")) return "is an OpenDocument file; save it as .xlsx or CSV";
  if (hasZipMember(bytes, "workbook.bin")) return "is an .xlsb workbook; save it as .xlsx or CSV";
  for (const auto& [magicBytes, message, offset] : kSignatures) {
    if (bytes.substr(std::min(offset, bytes.size())).starts_with(magicBytes)) return message;
  }
  return std::nullopt;
}

}  // namespace

extern const InputFormat kUnsupportedFormat{
    .name = "unsupported",
    .filePatterns = "",
    .isMatch = [](const FileContent& content) { return findErrorMessage(content.getBytes()).has_value(); },
    .parse = [](const FileContent& content, const ReadOptions& /*options*/) -> Dataset {
      throw InputError("{}", *findErrorMessage(content.getBytes()));
    },
    .acceptsReadOptions = true};

}  // namespace tourlab
