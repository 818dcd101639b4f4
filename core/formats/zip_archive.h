#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;  // NOLINT(readability-identifier-naming): libzip's archive type

namespace tourlab {

/// Reads a zip archive from memory. Every function throws InputError if the archive is corrupt, or if a
/// member is missing or exceeds the file size limit after decompression.
class ZipArchive {
 public:
  /// `bytes` must outlive this object.
  explicit ZipArchive(std::string_view bytes);

  std::vector<std::string> listMembers() const;
  std::string readMember(const std::string& name) const;
  /// Passes the member to `consume` in chunks, so that it is never in memory as a whole.
  void streamMember(const std::string& name, const std::function<void(std::string_view)>& consume) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

/// Whether `bytes` is a zip archive with a member whose name ends in `suffix`.
bool hasZipMember(std::string_view bytes, std::string_view suffix);

struct ZipMember {
  std::string name;
  std::string_view content;
};

/// An archive without compression. Its timestamps are constant, so equal `members` give equal bytes.
std::string encodeZip(const std::vector<ZipMember>& members);

}  // namespace tourlab
