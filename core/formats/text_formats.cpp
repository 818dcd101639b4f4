// Registers the readers of wkt.h and city_table.h. Any text that no other format matches is a table, except
// XML.

#include "core/formats/city_table.h"
#include "core/formats/input_format.h"
#include "core/formats/wkt.h"
#include "core/support/text.h"

namespace tourlab {

extern const InputFormat kWktFormat{
    .name = "WKT",
    .filePatterns = "*.wkt",
    .isMatch = [](const FileContent& content) { return isWkt(content.getText()); },
    .parse = [](const FileContent& content,
                const ReadOptions& options) { return parseWkt(content.getText(), options); },
    .acceptsReadOptions = true};

extern const InputFormat kTextTableFormat{
    .name = "table",
    .filePatterns = "*.csv *.tsv *.txt",
    .isMatch =
        [](const FileContent& content) { return !trimWhitespace(content.getText()).starts_with("<?xml"); },
    .parse = [](const FileContent& content,
                const ReadOptions& options) { return parseCityTable(content.getText(), options); },
    .acceptsReadOptions = true};

}  // namespace tourlab
