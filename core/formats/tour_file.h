#pragma once

#include <filesystem>

#include "core/formats/file_content.h"
#include "core/problem/instance.h"

namespace tourlab {

/// Reads a TSPLIB tour, a Concorde `.sol` file, a list of city numbers from 0 or from 1, a tour table, a
/// GeoJSON tour or the output of `solve`. Throws InputError unless it is a tour of `instance`.
Tour parseTour(const FileContent& content, const Instance& instance);
/// As `parseTour`. Errors name the file.
Tour readTour(const std::filesystem::path& path, const Instance& instance);

/// Whether the content is a tour that cannot also be read as an instance: a TSPLIB tour or a `.sol` file.
bool isTourOnly(const FileContent& content);

/// Throws InputError if `path` has a GeoJSON extension and the instance is not geographic.
void checkTourFile(const std::filesystem::path& path, const Instance& instance);

/// The extension of `path` selects the format: a table with city names for .csv, GeoJSON for .geojson or
/// .json, and otherwise a TSPLIB tour. Throws as `checkTourFile` does.
void saveTour(const std::filesystem::path& path, const Instance& instance, const Tour& tour,
              std::string_view method);

}  // namespace tourlab
