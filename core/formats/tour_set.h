#pragma once

#include <filesystem>
#include <span>
#include <vector>
#include "core/problem/instance.h"

namespace tourlab {

/// Reads another method's tours of `instances`, and checks each one. `path` is one of:
/// - a table with the column `tour`, and `name` or `instance`;
/// - an `.npy` or `.npz` array of shape (instances, cities), whose row is the instance's `sourceIndex`;
/// - a directory of tour files that are named after the instances, or after their indices;
/// - for a single instance, any file that `readTour` accepts.
///
/// The result has one tour for each instance, which is empty if `path` has none for it. Throws InputError,
/// naming the file and the row, for an invalid or repeated tour, or if no instance has one.
std::vector<Tour> readTourSet(const std::filesystem::path& path, std::span<const Instance> instances);

}  // namespace tourlab
