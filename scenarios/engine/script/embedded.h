// Files that the build puts inside the binary. cmake/embed.cmake defines a function for each set.
#pragma once

#include <algorithm>
#include <span>

#include "common/base/result.h"

namespace minikafka {

struct EmbeddedFile {
  std::string_view path;  // From the top of the source tree.
  std::string_view content;
};

// Sorted by path.
[[nodiscard]] std::span<const EmbeddedFile> lesson_files();
// The starting files of the lab, and the workloads of the search.
[[nodiscard]] std::span<const EmbeddedFile> lab_files();
// The code that emits events, which the page and the tour quote.
[[nodiscard]] std::span<const EmbeddedFile> source_files();
// The tour's outline, and the HTML and CSS of its page.
[[nodiscard]] std::span<const EmbeddedFile> tour_files();
// The HTML, CSS and JavaScript of the page.
[[nodiscard]] std::span<const EmbeddedFile> page_files();

// The content of the file with this name, in whichever folder it is.
[[nodiscard]] inline std::string_view content_of(std::span<const EmbeddedFile> files,
                                                 const std::string& name) {
  const auto found = std::ranges::find_if(
      files, [&](const EmbeddedFile& file) { return file.path.ends_with("/" + name); });
  MK_ASSERT(found != files.end(), "each file that the program names is built into it");
  return found->content;
}

}  // namespace minikafka
