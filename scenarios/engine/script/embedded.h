// Files that the build puts inside the binary. cmake/embed.cmake defines a function for each set.
#pragma once

#include <span>
#include <string_view>

namespace minikafka {

struct EmbeddedFile {
  std::string_view path;  // From the top of the source tree.
  std::string_view content;
};

// Sorted by path.
[[nodiscard]] std::span<const EmbeddedFile> lesson_files();
// The starting files of the lab.
[[nodiscard]] std::span<const EmbeddedFile> lab_files();
// The code that emits events, which the page and the tour quote.
[[nodiscard]] std::span<const EmbeddedFile> source_files();
// The tour's outline, and the HTML and CSS of its page.
[[nodiscard]] std::span<const EmbeddedFile> tour_files();
// The HTML, CSS and JavaScript of the page.
[[nodiscard]] std::span<const EmbeddedFile> page_files();

}  // namespace minikafka
