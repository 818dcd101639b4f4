#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tourlab {

bool isNpy(std::string_view bytes);
bool isNpz(std::string_view bytes);

/// A read-only numeric array in NumPy's format.
class NumpyArray {
 public:
  /// `bytes` is an `.npy` or an `.npz` file, and must outlive this object. Of several arrays in an archive,
  /// it takes the first of `names` that is present. Throws InputError if the array is missing, truncated or
  /// not numeric.
  NumpyArray(std::string_view bytes, const std::vector<std::string>& names);
  NumpyArray(const NumpyArray&) = delete;
  NumpyArray& operator=(const NumpyArray&) = delete;

  const std::vector<std::int64_t>& getShape() const { return shape_; }
  std::string formatShape() const;
  /// `index` counts in row-major order, whatever the order of the file.
  double getValue(std::int64_t index) const;

 private:
  std::string archiveMember_;
  std::string_view data_;
  std::vector<std::int64_t> shape_;
  double (*decode_)(const char*, bool) = nullptr;
  std::size_t valueBytes_ = 0;
  bool isBigEndian_ = false;
  bool isColumnMajor_ = false;
};

/// An `.npy` file of row-major `values`. Number is float, double or std::int32_t.
template <class Number>
std::string encodeNpy(std::span<const Number> values, const std::vector<std::int64_t>& shape);

}  // namespace tourlab
