// pages.h: the pages that a class steps through.
//
// Each is one HTML file that works offline: web/page.html, with all the styles and scripts of web/
// and the page's data as JSON inside it. These functions throw InputError for wrong settings.
#pragma once

#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/story/recording.h"

namespace minikafka::page {

// `data` is JSON: a Page, as web/page/data.js describes it.
[[nodiscard]] std::string document(std::string_view data);

using OnRun = std::function<void(const Run&)>;
// `script` is as parsed. Each of its variants is a tab, and the page opens with `variant`.
[[nodiscard]] std::string lesson_data(const Script& script, const std::string& variant,
                                      const std::vector<Override>& overrides, const OnRun& on_run);

// One run that has taken place already.
[[nodiscard]] std::string recording_page(const Recording& recording);

// The runs side by side, and each as a tab.
[[nodiscard]] std::string comparison_data(const Script& script, const RunComparison& comparison);

// The pages of the course, which have links at the top.
struct PageLink {
  std::string text;
  std::string href;
};
using Links = std::vector<PageLink>;
[[nodiscard]] std::string linked_lesson_page(const Script& script, const Links& links);
// It expects each lesson beside it, as LESSON.html.
[[nodiscard]] std::string course_index_page(const Links& links);

}  // namespace minikafka::page
