#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "ui/figures/bundle.h"

/// The index.html of an export. It links to every other file of the export, so it is also the manifest by
/// which a later export distinguishes those files from the user's own.
namespace tourlab::ui {

inline constexpr const char* kIndexPageName = "index.html";

std::string formatIndexPage(const Bundle& bundle, std::span<const std::string> figureNames);

/// The files that the index page in `directory` lists, as written by any release. Empty if there is no such
/// page, or if TourLab did not write it.
std::vector<std::string> listExportedFiles(const std::filesystem::path& directory);

}  // namespace tourlab::ui
