#pragma once

#include <concepts>
#include <functional>
#include <ostream>
#include <string>

#include "core/support/parallel.h"

namespace tourlab {

/// Produces the content of a file on demand, either as one string or by streaming it.
class ContentSource {
 public:
  ContentSource() = default;
  /// `compute(context)` returns the whole content.
  template <std::invocable<const ExecutionContext&> Compute>
  ContentSource(Compute compute)
      : write_([compute = std::move(compute)](std::ostream& stream, const ExecutionContext& context) {
          stream << compute(context);
        }) {}
  /// `writeContent(stream, context)` streams content that may not fit in memory.
  template <std::invocable<std::ostream&, const ExecutionContext&> Write>
  ContentSource(Write writeContent) : write_(std::move(writeContent)) {}

  static ContentSource fromString(std::string content) {
    return
        [content = std::move(content)](std::ostream& stream, const ExecutionContext&) { stream << content; };
  }

  void write(std::ostream& stream, const ExecutionContext& context) const { write_(stream, context); }

 private:
  std::function<void(std::ostream&, const ExecutionContext&)> write_;
};

}  // namespace tourlab
