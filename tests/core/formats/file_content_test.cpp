#include "core/formats/file_content.h"

#include "core/formats/gzip.h"
#include "core/formats/zip_archive.h"
#include "tests/core/formats/format_fixtures.h"

namespace tourlab {
namespace {

using namespace testing;
using namespace std::string_literals;

TEST(TextEncoding, Utf16AndWindows1252GiveUtf8Names) {
  expectFixtureCities(parseFirstInstance(readFormatFixture("utf16.txt")));
  expectFixtureCities(parseFirstInstance(readFormatFixture("windows_1252.csv")));
}

TEST(TextEncoding, Windows1252PunctuationLateInAFileIsConverted) {
  std::string text = "name,lat,lon\n";
  for (int row = 0; row < 1000; ++row) text += "London,51.5,-0.1\n";
  EXPECT_EQ(parseFirstInstance(text + "O\x92Hare,42,-87.9\n").getCityLabel(1000), "O’Hare");
}

TEST(TextEncoding, ValidUtf8IsUnchanged) {
  const std::string text =
      "the name of the café, and the address that it has, is in the first of the columns";
  EXPECT_EQ(FileContent(text).getText(), text);
  EXPECT_EQ(FileContent("\xEF\xBB\xBF" + text).getText(), text);
}

TEST(TextEncoding, BinaryDataIsRejected) {
  EXPECT_INPUT_ERROR(parseFirstInstance("\x7F"
                                        "ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0"s),
                     "binary data");
}

TEST(Gzip, MembersAreConcatenatedAndTheNameLosesBothExtensions) {
  const Dataset dataset =
      parseDataset(readFormatFixture("two_members.csv.gz") + "\0\0"s, "data/stops.csv.gz");
  EXPECT_EQ(dataset.name, "stops");
  expectFixtureCities(dataset.instances.at(0));
}

TEST(Gzip, SizeLimitAppliesAfterDecompression) {
  const std::string bytes = readFormatFixture("two_members.csv.gz");
  const std::size_t byteCount = decompressGzip(bytes, 1000).size();
  EXPECT_EQ(decompressGzip(bytes, byteCount).size(), byteCount);
  EXPECT_INPUT_ERROR(decompressGzip(bytes, byteCount - 1), "after decompression");
}

TEST(Gzip, TruncatedOrCorruptFileIsRejected) {
  std::string bytes = readFormatFixture("two_members.csv.gz");
  EXPECT_INPUT_ERROR(parseFirstInstance(bytes.substr(0, bytes.size() - 1)), "truncated");
  bytes[bytes.size() - 5] ^= 1;
  EXPECT_INPUT_ERROR(parseFirstInstance(bytes), "incorrect data check");
}

TEST(ZipArchive, MemberAboveTheSizeLimitIsRejected) {
  constexpr std::size_t kUncompressedSizeOffset = 24;
  std::string bytes = encodeZip({{"locs.npy", "data"}});
  bytes.replace(bytes.find("PK\1\2") + kUncompressedSizeOffset, 4, "\0\0\0\xF0"s);
  EXPECT_INPUT_ERROR(parseFirstInstance(bytes), "after decompression");
}

TEST(UnsupportedFormats, ErrorNamesTheFormat) {
  for (const std::string& pickle : {readFormatFixture("instances.pkl"), "(lp0\n(lp1\nF0.5\na"s,
                                    encodeZip({{"archive/data.pkl", "\x80\x02"}})}) {
    EXPECT_INPUT_ERROR(parseFirstInstance(pickle), "pickle");
    EXPECT_INPUT_ERROR(parseFirstInstance(pickle), ".npz");
  }
  EXPECT_INPUT_ERROR(parseFirstInstance("\xD0\xCF\x11\xE0\xA1\xB1"), ".xls");
  EXPECT_INPUT_ERROR(parseFirstInstance(encodeZip({{"mimetype", "application/vnd.oasis"}})), "OpenDocument");
  EXPECT_INPUT_ERROR(parseFirstInstance(encodeZip({{"a.csv", "1,2"}})), "zip archive");
  EXPECT_INPUT_ERROR(parseFirstInstance("<?xml version='1.0'?>\n<osm>\n1 2\n3 4\n</osm>"),
                     "neither GPX nor KML");
}

}  // namespace
}  // namespace tourlab
