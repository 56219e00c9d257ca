// pages.h: the pages that a class steps through.
//
// Each is one HTML file that works offline: web/page/page.html, with all the styles and scripts
// beside it and the page's data as JSON inside it. These functions throw InputError for wrong
// settings.
#pragma once

#include "scenarios/views/explain/comparison.h"
#include "scenarios/views/story/recording.h"

namespace minikafka::page {

// `data` is JSON: a Page, as web/page/data.js describes it.
[[nodiscard]] std::string document(std::string_view data);
// The glossary, as web/page/glossary.js reads it.
[[nodiscard]] std::string glossary_element();

// At the top of a page of the course.
struct PageLink {
  std::string text;
  std::string href;
  std::string route;  // If it has one, it stands in for the link with its text on that route.
};
BOOST_DESCRIBE_STRUCT(PageLink, (), (text, href, route))
using Links = std::vector<PageLink>;

// One run of a page. It is recorded when its turn comes, so that only one takes up memory.
struct Tab {
  std::string name;
  std::vector<Override> overrides;
  std::function<Recording()> record;
};
// A Lesson, as web/page/data.js describes it. However many runs it has, they share its room.
[[nodiscard]] JsonObject lesson_json(const Script& script, const std::vector<Tab>& tabs);

using OnRun = std::function<void(const Run&)>;
// `script` is as parsed. Each of its variants is a tab, and the page opens with `chosen`.
[[nodiscard]] std::string lesson_data(const Script& script, const std::string& chosen,
                                      const std::vector<Override>& overrides, const OnRun& on_run,
                                      const Links& links = {});

// One run that has taken place already.
[[nodiscard]] std::string recording_page(const Recording& recording);

// The runs side by side, and each as a tab.
[[nodiscard]] std::string comparison_data(const Script& script, const RunComparison& comparison);

}  // namespace minikafka::page
