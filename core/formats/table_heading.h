#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/table.h"

namespace tourlab {

using WordList = std::initializer_list<std::string_view>;

enum class CoordinateAxis : std::uint8_t { Latitude, Longitude, X, Y, Z };

/// A heading or a label as lower-case words: "Pickup_Lat (deg)" and "pickupLat [deg]" both give "pickup",
/// "lat" and "deg". Digits and punctuation only separate words.
struct TableHeading {
  explicit TableHeading(std::string_view text = {});

  bool hasWord(WordList candidates) const;
  /// Whether there is a word before any bracket, and all such words are in `candidates`.
  bool hasOnlyWords(WordList candidates) const;
  /// The index of the first word that names `axis`.
  std::optional<std::size_t> findAxisWord(CoordinateAxis axis) const;
  bool hasAxisWord(CoordinateAxis axis) const { return findAxisWord(axis).has_value(); }

  std::vector<std::string> words;
  /// The number of words before the first bracket, which usually starts a unit.
  std::size_t mainWordCount = 0;
};

/// One heading for each cell of `header`, with the cell of `units` appended in brackets. Either may be null.
std::vector<TableHeading> parseHeadings(const TableRow* header, const TableRow* units = nullptr);

}  // namespace tourlab
