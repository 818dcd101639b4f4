#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <string_view>

namespace tourlab {

using JsonEvent = nlohmann::json::parse_event_t;

/// Removes leading comment lines and a Markdown code fence, which pasted JSON often has.
std::string_view trimJsonText(std::string_view text);

/// Parses `text`, calling `filter` for each event. A value for which `filter` returns false is left out of
/// the result, so that a reader can consume a long array one element at a time. Throws InputError for
/// invalid or excessively nested JSON.
nlohmann::json parseJsonStream(std::string_view text, const nlohmann::json::parser_callback_t& filter);

/// The member `key`, or null if `value` is not an object or has no such member.
const nlohmann::json& getMember(const nlohmann::json& value, std::string_view key);

/// A string's content or a number's digits; empty for any other type.
std::string formatScalar(const nlohmann::json& value);

}  // namespace tourlab
