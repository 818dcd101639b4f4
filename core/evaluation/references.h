#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/config/config.h"
#include "core/solvers/solver.h"
#include "core/support/parallel.h"

namespace tourlab {

/// The tour length that a gap is measured against.
struct Reference {
  enum class Kind : std::uint8_t {
    Proven,     ///< optimal, by `exact`
    Published,  ///< optimal, by TSPLIB
    Heuristic,  ///< by `lk`; another method can find a shorter tour
    Supplied,   ///< from the user's file, which may or may not be optimal
  };

  double length = 0;
  Kind kind = Kind::Heuristic;

  bool isOptimum() const { return kind == Kind::Proven || kind == Kind::Published; }
  bool operator==(const Reference&) const = default;
};

/// One for each instance, or empty.
using References = std::vector<Reference>;

inline constexpr auto kReferenceKindNames =
    std::to_array<std::string_view>({"proven", "published", "heuristic", "supplied"});

/// The phrase after "gap to", such as "the proven optimum". A set is described by its weakest kind.
std::string_view describeReferences(std::span<const Reference> references);

Reference makeReference(const Solution& solution);

/// The published optimum, or else the length of the tour that the input file supplied.
std::optional<Reference> findKnownReference(const Instance& instance);
/// Empty unless every instance has a known reference.
References findKnownReferences(std::span<const Instance> instances);

/// Each instance's published optimum, or else `solver`'s length. Solved lengths are cached, so a cancelled
/// call loses only the instances in progress. Throws Cancelled if a stop is requested.
References solveReferences(std::span<const Instance> instances, ReferenceSolver solver,
                           const ExecutionContext& context);

}  // namespace tourlab
