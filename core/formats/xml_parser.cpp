#include "core/formats/xml_parser.h"

#include <expat.h>

#include <algorithm>
#include <iterator>
#include <new>

#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;
constexpr std::size_t kMaxDepth = 256;

std::string_view removePrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

// An exception must not unwind through Expat's C frames, so it is stored and `checkStatus` rethrows it.
template <class Action>
void XmlParser::invokeFromExpat(void* userData, const Action& action) noexcept {
  XmlParser& self = *static_cast<XmlParser*>(userData);
  if (self.handlerException_) return;
  try {
    action(self);
  } catch (...) {
    self.handlerException_ = std::current_exception();
    XML_StopParser(self.parser_.get(), XML_FALSE);
  }
}

XmlParser::XmlParser(StartHandler onStart, EndHandler onEnd)
    : onStart_(std::move(onStart)),
      onEnd_(std::move(onEnd)),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!parser_) throw std::bad_alloc();
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* userData, const char* name, const char** attributes) {
    invokeFromExpat(userData, [&](XmlParser& self) {
      if (self.openElements_.size() == kMaxDepth)
        throw InputError("has XML elements nested more than {} levels deep", kMaxDepth);
      self.openElements_.emplace_back(removePrefix(name));
      self.attributes_ = attributes;
      self.text_.clear();
      if (self.onStart_) self.onStart_(self);
    });
  });
  XML_SetEndElementHandler(parser_.get(), [](void* userData, const char* /*name*/) {
    invokeFromExpat(userData, [](XmlParser& self) {
      if (self.onEnd_) self.onEnd_(self, self.text_);
      self.openElements_.pop_back();
      self.text_.clear();
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* userData, const char* text, int length) {
    invokeFromExpat(userData, [&](XmlParser& self) { self.text_.append(text, length); });
  });
}

void XmlParser::parseText(std::string_view text) {
  XML_SetEncoding(parser_.get(), "UTF-8");
  // Expat copies each chunk, so one call for the whole text would double the memory.
  for (std::size_t offset = text.find('<'); offset < text.size(); offset += kChunkBytes)
    parseChunk(text.substr(offset, kChunkBytes));
  finishDocument();
}

void XmlParser::parseChunk(std::string_view bytes) {
  checkStatus(XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), XML_FALSE));
}

void XmlParser::finishDocument() { checkStatus(XML_Parse(parser_.get(), nullptr, 0, XML_TRUE)); }

void XmlParser::checkStatus(int status) const {
  if (handlerException_) std::rethrow_exception(handlerException_);
  if (status == XML_STATUS_OK) return;
  throw InputError("line {}: invalid XML: {}", XML_GetCurrentLineNumber(parser_.get()),
                   XML_ErrorString(XML_GetErrorCode(parser_.get())));
}

bool XmlParser::isAt(std::initializer_list<std::string_view> names) const {
  return names.size() <= openElements_.size() &&
         std::equal(std::rbegin(names), std::rend(names), openElements_.rbegin());
}

std::string_view XmlParser::getAttribute(std::string_view name) const {
  for (const char** attribute = attributes_; *attribute != nullptr; attribute += 2) {
    if (removePrefix(attribute[0]) == name) return attribute[1];
  }
  return {};
}

bool hasXmlElement(std::string_view text, std::string_view name) {
  text = trimWhitespace(text.substr(0, kChunkBytes));
  if (!text.starts_with('<')) return false;
  while (!text.empty()) {
    text.remove_prefix(1);
    if (removePrefix(text.substr(0, text.find_first_of(" \t\r\n/<>"))) == name) return true;
    text.remove_prefix(std::min(text.find('<'), text.size()));
  }
  return false;
}

}  // namespace tourlab
