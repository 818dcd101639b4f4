#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "core/run/named_model.h"

namespace tourlab {

/// Identifies a model without loading it: a bundled model, a checkpoint file, or a run and a step.
class ModelSource {
 public:
  enum class Kind : std::uint8_t { Bundled, File, Run };

  static ModelSource fromBundledName(std::string_view name) { return {Kind::Bundled, name, {}}; }
  static ModelSource fromFile(const std::filesystem::path& file) { return {Kind::File, file, {}}; }
  /// Without `step`, it identifies the run's best model.
  static ModelSource fromRun(const std::filesystem::path& directory, std::optional<std::int64_t> step = {}) {
    return {Kind::Run, directory, step};
  }
  /// Interprets a value of --model or --from. An existing directory or file takes precedence over a bundled
  /// name.
  static ModelSource parse(const std::filesystem::path& argument);

  Kind getKind() const { return kind_; }
  /// The run directory, the checkpoint file or the bundled name.
  const std::filesystem::path& getPath() const { return path_; }
  std::optional<std::int64_t> getStep() const { return step_; }

  /// Throws InputError if the model is missing or corrupt, or if a run's checkpoint belongs to another run.
  NamedModel load() const;

  bool operator==(const ModelSource&) const = default;

 private:
  ModelSource(Kind kind, std::filesystem::path path, std::optional<std::int64_t> step)
      : kind_(kind), path_(std::move(path)), step_(step) {}

  Kind kind_;
  std::filesystem::path path_;
  std::optional<std::int64_t> step_;
};

}  // namespace tourlab
