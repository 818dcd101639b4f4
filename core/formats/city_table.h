#pragma once

#include "core/formats/dataset.h"
#include "core/formats/table.h"

namespace tourlab {

/// One instance from a table of coordinates, a distance matrix or an edge list; docs/tables.md gives the
/// rules. Throws AmbiguousCoordinatesError if neither the table nor `options` identifies the coordinates, and
/// InputError if `options` contradicts the table or does not apply to it.
Dataset parseCityTable(const Table& table, const ReadOptions& options = {});

/// For delimited UTF-8 text.
Dataset parseCityTable(std::string_view text, const ReadOptions& options = {});

/// Whether `table` has coordinate headings or is a distance matrix or an edge list, valid or not.
bool hasCityData(const Table& table);

}  // namespace tourlab
