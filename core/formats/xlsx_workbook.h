#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/zip_archive.h"

namespace tourlab {

/// The cell values of an Office Open XML workbook. Every function throws InputError for a corrupt workbook.
class XlsxWorkbook {
 public:
  struct Sheet {
    std::string name;
    std::string memberName;
  };
  /// `rowNumber` is the spreadsheet's, from 1. `cells` starts at column A and has no empty cells at its end.
  using RowVisitor = std::function<void(int rowNumber, const std::vector<std::string>& cells)>;

  /// `bytes` must outlive this object.
  explicit XlsxWorkbook(std::string_view bytes);

  /// The visible worksheets, in tab order.
  const std::vector<Sheet>& getSheets() const { return sheets_; }
  /// Calls `visit` for each row that has a value. A formula gives its stored result.
  void readRows(const Sheet& sheet, const RowVisitor& visit) const;

 private:
  ZipArchive archive_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> sharedStrings_;
};

}  // namespace tourlab
