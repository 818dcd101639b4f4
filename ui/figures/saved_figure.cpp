#include "ui/figures/saved_figure.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

#include "core/support/files.h"
#include "ui/graphics/text_format.h"

namespace tourlab::ui {
namespace {

namespace fs = std::filesystem;

constexpr int kFormat = 1;
constexpr const char* kFormatKey = "tourlab-figure";

const FigureOption* findStyleOption(const std::string& name) {
  const std::span<const FigureOption> options = listStyleOptions();
  const auto found = std::ranges::find(options, name, &FigureOption::name);
  return found == options.end() ? nullptr : &*found;
}

// A flag that is on is stored as true, and a repeated option as an array.
StyleOptions decodeOptions(const QJsonValue& json, const char* key) {
  if (!json.isObject() && !json.isUndefined()) throw InputError("{}: expected an object", key);
  const QJsonObject object = json.toObject();
  StyleOptions options;
  for (const QString& name : object.keys()) {
    for (const auto& value : object[name].isArray() ? object[name].toArray() : QJsonArray{object[name]}) {
      if (!value.isString() && !value.isDouble() && !value.isBool())
        throw InputError("{}: {} must be a string, a number or a boolean", key,
                         quoteForMessage(name.toStdString()));
      if (value.toBool(true))
        options.emplace_back(("--" + name).toStdString(), value.isDouble() ? fmt::to_string(value.toDouble())
                                                                           : value.toString().toStdString());
    }
  }
  return options;
}

// Only a style option can have an empty string as its value.
bool isFlag(const std::string& name, const std::string& value) {
  const FigureOption* option = findStyleOption(name);
  return option != nullptr ? option->placeholder.empty() : value.empty();
}

QJsonObject encodeOptions(const StyleOptions& options) {
  QJsonObject object;
  for (const auto& [name, value] : options) {
    const QString key = toQString(name).mid(2);
    const FigureOption* option = findStyleOption(name);
    if (option != nullptr && option->isRepeatable) {
      object[key] = object[key].toArray() << toQString(value);
    } else {
      object[key] = isFlag(name, value) ? QJsonValue(true) : QJsonValue(toQString(value));
    }
  }
  return object;
}

fs::path getBaseDirectory(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path());
}

}  // namespace

SavedFigure SavedFigure::read(const fs::path& file) {
  const std::string text = readFile(file);
  return prefixErrorsWithSource(file.string(), [&] {
    QJsonParseError error;
    const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(text), &error).object();
    if (error.error != QJsonParseError::NoError)
      throw InputError("invalid JSON at byte {}: {}", error.offset, error.errorString().toStdString());
    if (json[kFormatKey].toInt() != kFormat)
      throw InputError("expected a figure style with \"{}\": {}", kFormatKey, kFormat);
    const auto resolvePath = [&](const QJsonValue& path) {
      if (path.toString().isEmpty()) throw InputError("each of inputs and output must be a path");
      return normalisePath(getBaseDirectory(file) / path.toString().toStdString());
    };
    SavedFigure saved{{json["kind"].toString().toStdString()}, decodeOptions(json["style"], "style")};
    for (const auto& input : json["inputs"].toArray()) saved.source.inputs.push_back(resolvePath(input));
    for (const auto& [name, value] : decodeOptions(json["options"], "options"))
      saved.source.options[name] = value;
    if (json.contains("output")) saved.output = resolvePath(json["output"]);
    parseStyleOptions(saved.style, {});
    return saved;
  });
}

void SavedFigure::write(const fs::path& file) const {
  const auto formatPath = [&](const fs::path& path) {
    return toQString(fs::proximate(fs::absolute(path), getBaseDirectory(file)).string());
  };
  QJsonArray inputs;
  for (const fs::path& input : source.inputs) inputs << formatPath(input);
  QJsonObject json{{kFormatKey, kFormat},
                   {"kind", toQString(source.kind)},
                   {"inputs", inputs},
                   {"options", encodeOptions({source.options.begin(), source.options.end()})},
                   {"style", encodeOptions(style)}};
  if (!output.empty()) json["output"] = formatPath(output);
  writeFileAtomically(file, QJsonDocument(json).toJson().toStdString());
}

std::string SavedFigure::formatCommand() const {
  std::string command = "tourlab figure " + source.kind + (source.inputs.empty() ? " INPUT" : "");
  for (const fs::path& input : source.inputs) command += ' ' + quoteForShell(input.string());
  StyleOptions options(source.options.begin(), source.options.end());
  options.insert(options.end(), style.begin(), style.end());
  options.emplace_back("--out", output.string());
  for (const auto& [name, value] : options) {
    // After a space, a value that starts with a dash would be read as an option.
    command += isFlag(name, value)
                   ? ' ' + name
                   : fmt::format(" {}{}{}", name, value.starts_with('-') ? '=' : ' ', quoteForShell(value));
  }
  return command;
}

std::optional<fs::path> getSourceStylePath(const FigureSource& source) {
  if (source.inputs.size() != 1) return std::nullopt;
  // These options change what the axes and the series are.
  std::string stem = source.kind;
  for (const char* name :
       {"--measure", "--outcome", "--against", "--group-by", "--rows", "--columns", "--distribution"}) {
    if (source.options.contains(name)) stem += "-" + source.options.at(name);
  }
  return source.inputs.front() / "figures" / (sanitiseFileName(toQString(stem)).toStdString() + ".json");
}

fs::path getOutputStylePath(fs::path output) { return output.replace_extension(".figure.json"); }

}  // namespace tourlab::ui
