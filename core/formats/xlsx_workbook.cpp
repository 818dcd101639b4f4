#include "core/formats/xlsx_workbook.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "core/formats/xml_parser.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

// The limits of the file format.
constexpr std::size_t kMaxWorksheetColumnCount = 16'384;
constexpr std::int64_t kMaxRowNumber = 1'048'576;

void parseMember(const ZipArchive& archive, const std::string& name, XmlParser::StartHandler onStart,
                 XmlParser::EndHandler onEnd = {}) {
  XmlParser parser(std::move(onStart), std::move(onEnd));
  archive.streamMember(name, [&](std::string_view chunk) { parser.parseChunk(chunk); });
  parser.finishDocument();
}

// A string is one <t> or several formatted runs. Its phonetic guide, <rPh>, is not part of the value.
bool isStringPart(const XmlParser& xml) { return xml.isAt({"t"}) && !xml.isAt({"rPh", "t"}); }

// XML cannot hold most control characters, so a cell stores a carriage return as "_x000D_".
std::string decodeCellText(std::string_view text) {
  constexpr std::size_t kEscapeLength = 7;
  std::string decoded;
  while (!text.empty()) {
    unsigned char code = 0;
    const bool isEscape = text.size() >= kEscapeLength && text.starts_with("_x00") && text[6] == '_' &&
                          std::from_chars(&text[4], &text[6], code, 16).ptr == &text[6] && code > 0 &&
                          code < 128;
    decoded += isEscape ? static_cast<char>(code) : text.front();
    text.remove_prefix(isEscape ? kEscapeLength : 1);
  }
  return std::string(trimWhitespace(decoded));
}

// The 1-based column of a reference such as "AB12"; 0 if it has no letters.
std::size_t parseColumnNumber(std::string_view reference) {
  std::size_t number = 0;
  for (const char letter : reference.substr(0, 4)) {
    if (letter < 'A' || letter > 'Z') break;
    number = 26 * number + (letter - 'A' + 1);
  }
  return number;
}

// Shared strings and sparse cells expand, so the size limit also applies to the memory of the decoded cells.
class MemoryBudget {
 public:
  void consume(std::size_t cellCount, std::size_t textBytes) {
    usedBytes_ += cellCount * sizeof(std::string) + textBytes;
    if (usedBytes_ > kMaxFileBytes)
      throw InputError("has cells that exceed the limit of {} bytes after decompression", kMaxFileBytes);
  }

 private:
  std::size_t usedBytes_ = 0;
};

class SheetReader {
 public:
  SheetReader(const std::vector<std::string>& sharedStrings, const XlsxWorkbook::RowVisitor& visit)
      : sharedStrings_(sharedStrings), visit_(visit) {}

  // Rows and cells may omit their reference, and then follow the previous one.
  void handleStart(const XmlParser& xml) {
    if (xml.isAt({"sheetData", "row"})) {
      rowNumber_ = parseInteger(xml.getAttribute("r")).value_or(rowNumber_ + 1);
      if (rowNumber_ < 1 || rowNumber_ > kMaxRowNumber)
        throw InputError("row number {} is outside 1..{}", rowNumber_, kMaxRowNumber);
      columnNumber_ = 0;
    } else if (xml.isAt({"row", "c"})) {
      const std::size_t statedNumber = parseColumnNumber(xml.getAttribute("r"));
      columnNumber_ = statedNumber > 0 ? statedNumber : columnNumber_ + 1;
      if (columnNumber_ > kMaxWorksheetColumnCount)
        throw InputError("row {} has more than {} columns", rowNumber_, kMaxWorksheetColumnCount);
      cellType_ = xml.getAttribute("t");
      cellText_.clear();
    }
  }

  void handleEnd(const XmlParser& xml, std::string_view text) {
    if (xml.isAt({"c", "v"}) || isStringPart(xml)) {
      cellText_ += text;
    } else if (xml.isAt({"row", "c"})) {
      storeCell(decodeCell());
    } else if (xml.isAt({"sheetData", "row"}) && !cells_.empty()) {
      visit_(static_cast<int>(rowNumber_), cells_);
      cells_.clear();
    }
  }

 private:
  std::string decodeCell() const {
    if (cellText_.empty()) return {};
    if (cellType_ == "b") return cellText_ == "0" ? "FALSE" : "TRUE";
    if (cellType_ != "s") return decodeCellText(cellText_);
    const std::int64_t index = parseInteger(trimWhitespace(cellText_)).value_or(-1);
    if (index < 0 || index >= std::ssize(sharedStrings_))
      throw InputError("row {} refers to the missing shared string {}", rowNumber_,
                       quoteForMessage(cellText_));
    return sharedStrings_[index];
  }

  void storeCell(std::string value) {
    if (value.empty() || columnNumber_ == 0) return;
    const std::size_t cellCount = std::max(cells_.size(), columnNumber_);
    budget_.consume(cellCount - cells_.size(), value.size());
    cells_.resize(cellCount);
    cells_[columnNumber_ - 1] = std::move(value);
  }

  const std::vector<std::string>& sharedStrings_;
  const XlsxWorkbook::RowVisitor& visit_;
  MemoryBudget budget_;
  std::int64_t rowNumber_ = 0;
  std::size_t columnNumber_ = 0;
  std::string cellType_;
  std::string cellText_;
  std::vector<std::string> cells_;
};

std::vector<std::string> readSharedStrings(const ZipArchive& archive, const std::string& memberName) {
  std::vector<std::string> strings;
  std::string current;
  MemoryBudget budget;
  parseMember(archive, memberName, {}, [&](const XmlParser& xml, std::string_view text) {
    if (isStringPart(xml)) current += text;
    if (!xml.isAt({"si"})) return;
    budget.consume(1, current.size());
    strings.push_back(decodeCellText(current));
    current.clear();
  });
  return strings;
}

}  // namespace

XlsxWorkbook::XlsxWorkbook(std::string_view bytes) : archive_(bytes) {
  std::map<std::string, std::string> worksheetById;
  std::string sharedStringsMember;
  parseMember(archive_, "xl/_rels/workbook.xml.rels", [&](const XmlParser& xml) {
    // A target is relative to xl/, or absolute within the archive.
    const std::string memberName = (std::filesystem::path("/xl") / xml.getAttribute("Target"))
                                       .lexically_normal()
                                       .relative_path()
                                       .string();
    const std::string_view type = xml.getAttribute("Type");
    if (type.ends_with("/worksheet")) worksheetById.emplace(xml.getAttribute("Id"), memberName);
    if (type.ends_with("/sharedStrings")) sharedStringsMember = memberName;
  });
  parseMember(archive_, "xl/workbook.xml", [&](const XmlParser& xml) {
    if (!xml.isAt({"sheets", "sheet"})) return;
    const std::string_view state = xml.getAttribute("state");
    const auto worksheet = worksheetById.extract(std::string(xml.getAttribute("id")));
    if (worksheet && (state.empty() || state == "visible"))
      sheets_.push_back({std::string(xml.getAttribute("name")), worksheet.mapped()});
  });
  if (!sharedStringsMember.empty()) sharedStrings_ = readSharedStrings(archive_, sharedStringsMember);
}

void XlsxWorkbook::readRows(const Sheet& sheet, const RowVisitor& visit) const {
  SheetReader reader(sharedStrings_, visit);
  parseMember(
      archive_, sheet.memberName, [&](const XmlParser& xml) { reader.handleStart(xml); },
      [&](const XmlParser& xml, std::string_view text) { reader.handleEnd(xml, text); });
}

}  // namespace tourlab
