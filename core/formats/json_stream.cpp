#include "core/formats/json_stream.h"

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {

using nlohmann::json;

std::string_view trimJsonText(std::string_view text) {
  constexpr std::string_view kCodeFence = "```";
  text = trimWhitespace(text);
  while (text.starts_with(kCodeFence) || text.starts_with("//") || text.starts_with('#')) {
    takeLine(text);
    text = trimWhitespace(text);
  }
  if (text.ends_with(kCodeFence)) text.remove_suffix(kCodeFence.size());
  return text;
}

json parseJsonStream(std::string_view text, const json::parser_callback_t& filter) {
  constexpr int kMaxDepth = 64;
  const auto onEvent = [&](int depth, JsonEvent event, json& value) {
    if (depth > kMaxDepth) throw InputError("has JSON nested more than {} levels deep", kMaxDepth);
    return filter(depth, event, value);
  };
  try {
    return json::parse(text, onEvent, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const json::exception& error) {
    // The message starts with the exception's id, and may end with input of any length or encoding.
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(']') + 2);
    throw InputError("invalid JSON: {}",
                     replaceControlCharacters(reason.substr(0, reason.find("; last read")).substr(0, 200)));
  }
}

const json& getMember(const json& value, std::string_view key) {
  static const json kNull;
  const auto member = value.find(key);
  return member == value.end() ? kNull : *member;
}

std::string formatScalar(const json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() ? value.dump() : "";
}

}  // namespace tourlab
