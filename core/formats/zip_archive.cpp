#include "core/formats/zip_archive.h"

#include <zip.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;
using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

Source makeSource(std::string_view bytes) {
  return {zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free};
}

// The archive takes its own reference to `source`, so the caller can read a written archive back from it.
Archive openArchive(const Source& source, int flags) {
  Archive archive(source ? zip_open_from_source(source.get(), flags, nullptr) : nullptr, zip_discard);
  if (!archive) throw InputError("is a corrupt or truncated zip archive");
  zip_source_keep(source.get());
  return archive;
}

}  // namespace

ZipArchive::ZipArchive(std::string_view bytes) : archive_(openArchive(makeSource(bytes), ZIP_RDONLY)) {}

std::vector<std::string> ZipArchive::listMembers() const {
  std::vector<std::string> names;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    if (const char* name = zip_get_name(archive_.get(), index, 0)) names.emplace_back(name);
  }
  return names;
}

std::string ZipArchive::readMember(const std::string& name) const {
  std::string content;
  streamMember(name, [&](std::string_view chunk) { content += chunk; });
  return content;
}

void ZipArchive::streamMember(const std::string& name,
                              const std::function<void(std::string_view)>& consume) const {
  const auto makeError = [&](std::string_view reason) {
    return InputError("cannot read the zip member {}: {}", quoteForMessage(name), reason);
  };
  zip_stat_t header;
  if (zip_stat(archive_.get(), name.c_str(), 0, &header) != 0) throw makeError(zip_strerror(archive_.get()));
  if (header.size > kMaxFileBytes)
    throw makeError(fmt::format("it exceeds the limit of {} bytes after decompression", kMaxFileBytes));
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive_.get(), header.index, 0), zip_fclose);
  if (!file) throw makeError(zip_strerror(archive_.get()));

  std::array<char, 1 << 16> buffer{};
  zip_uint64_t totalBytes = 0;
  while (const zip_int64_t byteCount = zip_fread(file.get(), buffer.data(), buffer.size())) {
    if (byteCount < 0) throw makeError(zip_file_strerror(file.get()));
    totalBytes += byteCount;
    if (totalBytes > header.size) throw makeError("it is larger than its header states");
    consume(std::string_view(buffer.data(), byteCount));
  }
}

bool hasZipMember(std::string_view bytes, std::string_view suffix) {
  return bytes.starts_with("PK\x03\x04") &&
         std::ranges::any_of(ZipArchive(bytes).listMembers(),
                             [&](const std::string& name) { return name.ends_with(suffix); });
}

std::string encodeZip(const std::vector<ZipMember>& members) {
  constexpr zip_uint16_t kDosEpochDate = (1 << 5) | 1;  // 1980-01-01
  const Source output = makeSource({});
  Archive archive = openArchive(output, ZIP_TRUNCATE);
  const auto addMember = [&](const ZipMember& member) {
    zip_source_t* source = zip_source_buffer(archive.get(), member.content.data(), member.content.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), member.name.c_str(), source, 0);
    return index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(archive.get(), index, 0, kDosEpochDate, 0) == 0;
  };
  zip_stat_t header;
  const bool isWritten = std::ranges::all_of(members, addMember) && zip_close(archive.release()) == 0 &&
                         zip_source_stat(output.get(), &header) == 0 && zip_source_open(output.get()) == 0;
  std::string bytes(isWritten ? header.size : 0, '\0');
  if (!isWritten || zip_source_read(output.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
    throw std::runtime_error("cannot create the zip archive");
  return bytes;
}

}  // namespace tourlab
