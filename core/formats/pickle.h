#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tourlab {

/// One object of a pickle, as data. Objects refer to each other by their index in `Pickle::objects`.
struct PickleObject {
  enum class Kind : std::uint8_t {
    Other,
    Integer,
    Text,
    Sequence,      ///< `items` are the elements
    Dictionary,    ///< `items` alternate between keys and values
    Global,        ///< `text` is "module.name"
    Call,          ///< `items` are the callable and the argument tuple
    PersistentId,  ///< `items` is the identifier
  };

  /// Longer strings are truncated, because a pickle can refer to one string millions of times.
  static constexpr std::size_t kMaxTextBytes = 512;

  Kind kind = Kind::Other;
  std::int64_t integer = 0;
  std::string text = {};
  std::vector<std::size_t> items = {};
};

/// A parsed Python pickle. Nothing is imported or called: a call is only recorded, except that
/// `collections.OrderedDict` gives a dictionary.
struct Pickle {
  /// Parses the pickle of protocol 2 to 5 at the start of `bytes`, and removes it. Throws InputError if it is
  /// corrupt.
  static Pickle take(std::string_view& bytes);

  /// Returns item `index` of `object`. Throws InputError if it has none, or if the item is not of `kind`.
  const PickleObject& getItem(const PickleObject& object, std::size_t index, PickleObject::Kind kind) const;

  std::vector<PickleObject> objects;
  std::size_t rootIndex = 0;
};

/// Removes `count` bytes from the front of `bytes`, and returns them. Throws InputError if there are fewer.
std::string_view takeBytes(std::string_view& bytes, std::uint64_t count);
/// The same for a little-endian unsigned integer of at most 8 bytes.
std::uint64_t takeUnsigned(std::string_view& bytes, std::size_t byteCount);

}  // namespace tourlab
