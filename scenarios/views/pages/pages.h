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
  Overrides overrides;
  std::function<Recording()> record;
};
// A Lesson, as web/page/data.js describes it: all that the page can show, so that it needs no
// server. However many runs it has, they share its room.
[[nodiscard]] JsonObject lesson_json(const Script& script, const std::vector<Tab>& tabs);

using OnRun = std::function<void(const Run&)>;
// `script` is as parsed. Each of its variants is a tab, and the page opens with `chosen`.
[[nodiscard]] std::string lesson_data(const Script& script, const std::string& chosen,
                                      const Overrides& overrides, const OnRun& on_run,
                                      const Links& links = {});

// One run that has taken place already.
[[nodiscard]] std::string recording_page(const Recording& recording);

// The runs side by side, and each as a tab.
[[nodiscard]] std::string comparison_data(const Script& script, const RunComparison& comparison);

// The rest are the parts of such a page. steps_json.cpp makes its steps, and choices.cpp its votes.

// What the runs of one page share. Most steps change little, so each part is written only once.
struct SharedParts {
  json::array parts;
  std::map<std::string, std::size_t> places;
  std::set<std::string> source_files;
};

// What a lesson's page and the live page both show of a step.
[[nodiscard]] JsonObject caption_json(const Step& step);

// The `steps` and `sequences` of a Run. One of more than `most` steps keeps those nearest to its
// ends, its faults and its captions.
[[nodiscard]] JsonObject steps_json(const Recording& recording, std::size_t most,
                                    SharedParts& shared);

// What the runs of a script have shown.
struct Outcomes {
  // Takes each run in turn, with its number.
  void add(std::size_t run, const Recording& recording);

  const Script& script;
  std::map<int, std::map<std::size_t, Prediction>> answers;  // By line, and then by run.
  std::string settings;  // Each KEY=VALUE that a set-up line has in any run.
  std::map<TopicPartition, BrokerIds> replicas;
  bool leave_server_down = false;
};

// For each `ask` that some run has come to.
[[nodiscard]] json::array questions_json(const Outcomes& outcomes);

}  // namespace minikafka::page
