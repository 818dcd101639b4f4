#pragma once

#include <QColor>

#include <optional>
#include <span>
#include <vector>

#include <memory>
#include "core/evaluation/comparison.h"
#include "core/formats/result_table.h"
#include "core/run/model_source.h"

namespace tourlab::ui {

/// What the window knows about a method besides its results.
struct MethodOrigin {
  std::optional<ModelSource> model = {};
  QColor colour = {};       ///< of the light theme
  bool isImported = false;  ///< its tours come from a file
  /// Equal for runs that differ only in their seed.
  std::optional<std::size_t> seedGroup = {};
};

struct MethodResults {
  Comparison comparison = {};
  std::vector<MethodOrigin> origins = {};  ///< one for each evaluation
  /// Null for a single instance. They are built with the comparison, because a set may be large.
  std::shared_ptr<const ResultTable> instanceTable = {};
  std::shared_ptr<const ResultTable> sizeTable = {};
};

/// The methods selected on the Compare page. It holds only values, so a worker thread can load the models.
struct ComparisonPlan {
  /// A model that fails to load or rejects the instances is listed in `Comparison::errors`, and the other
  /// methods still run.
  MethodResults runOn(std::span<const Instance> instances, const ExecutionContext& context) const;

  std::vector<SolverMethod> solvers = {};
  std::vector<MethodOrigin> models = {};
  std::vector<ImportedTours> tours = {};         ///< only for the dataset that they were opened for
  std::vector<std::string> uncheckedTours = {};  ///< the names of opened tours to omit
  DecodeOptions decode = {};
  bool usesLocalSearch = false;
  ReferenceSource referenceSource = ReferenceSource::Automatic;
};

}  // namespace tourlab::ui
