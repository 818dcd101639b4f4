#include "core/formats/text_encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/support/error.h"

namespace tourlab {
namespace {

// ICU counts bytes in an int32_t.
constexpr std::size_t kMaxTextBytes = std::numeric_limits<std::int32_t>::max();

}  // namespace

bool isUtf8Text(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND && bytes.find('\0') == std::string_view::npos;
}

std::optional<std::string> convertToUtf8(std::string_view bytes) {
  if (bytes.size() > kMaxTextBytes) throw InputError("has more than {} bytes of text", kMaxTextBytes);
  if (isUtf8Text(bytes)) return std::nullopt;

  const auto byteCount = static_cast<std::int32_t>(bytes.size());
  const char* const source = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), source, byteCount, &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || U_FAILURE(status))
    throw InputError("has an unrecognised text encoding; save it as UTF-8");
  const char* encoding = ucsdet_getName(match, &status);
  // ICU tells these two apart by the first 8 kB only, and Windows-1252 is the superset.
  if (std::string_view(encoding) == "ISO-8859-1") encoding = "windows-1252";

  // With no output buffer, ICU returns the required size.
  std::string text(std::max(0, ucnv_convert("UTF-8", encoding, nullptr, 0, source, byteCount, &status)),
                   '\0');
  status = U_ZERO_ERROR;
  ucnv_convert("UTF-8", encoding, text.data(), static_cast<std::int32_t>(text.size()), source, byteCount,
               &status);
  if (U_FAILURE(status) || text.find('\0') != std::string::npos)
    throw InputError("is binary data in an unsupported format, or text that contains NUL bytes");
  return text;
}

}  // namespace tourlab
