#pragma once

#include <exception>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct XML_ParserStruct;  // NOLINT(readability-identifier-naming): Expat's parser type

namespace tourlab {

/// A streaming XML parser over Expat. Element and attribute names have no namespace prefix. External entities
/// are never loaded. Parsing throws InputError for malformed XML, and propagates a handler's exceptions.
class XmlParser {
 public:
  using StartHandler = std::function<void(const XmlParser&)>;
  /// `text` is the character data since the last start or end tag.
  using EndHandler = std::function<void(const XmlParser&, std::string_view text)>;

  XmlParser(StartHandler onStart, EndHandler onEnd);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;

  /// Parses a whole document that is already UTF-8, whichever encoding it declares.
  void parseText(std::string_view text);
  /// Parses the next bytes of a document. Call `finishDocument` after the last chunk.
  void parseChunk(std::string_view bytes);
  void finishDocument();

  /// For handlers: whether the names of the innermost open elements are `names`, outermost first.
  bool isAt(std::initializer_list<std::string_view> names) const;
  /// For a start handler: the attribute's value, or an empty string if it is absent.
  std::string_view getAttribute(std::string_view name) const;

 private:
  template <class Action>
  static void invokeFromExpat(void* userData, const Action& action) noexcept;
  void checkStatus(int status) const;

  StartHandler onStart_;
  EndHandler onEnd_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::vector<std::string> openElements_;
  const char** attributes_ = nullptr;
  std::string text_;
  std::exception_ptr handlerException_;
};

/// Whether `text` starts like an XML document and has a start tag named `name` in its first 64 KiB.
bool hasXmlElement(std::string_view text, std::string_view name);

}  // namespace tourlab
