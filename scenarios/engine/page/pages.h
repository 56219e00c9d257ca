// The pages that a class steps through. Each is one HTML file that works offline.
// All of these throw InputError for settings that are wrong or a file that cannot be written.
#pragma once

#include "scenarios/engine/explain/comparison.h"

namespace minikafka::page {

// `script` is as parsed. Each of its variants is a tab, and the page opens with `variant`.
// Returns whether that run passed.
bool write_lesson(const std::string& path, const Script& script, const std::string& variant,
                  const std::vector<Override>& overrides);

// The runs side by side, and each as a tab.
void write_comparison(const std::string& path, const Script& script, const Contrast& contrast);

// Every lesson, the tour and index.html, linked to each other.
void write_course(const std::string& folder);

}  // namespace minikafka::page
