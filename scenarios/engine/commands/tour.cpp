#include "scenarios/engine/tour/tour.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/commands/lesson_commands.h"
#include "scenarios/engine/script/words.h"

namespace minikafka {
namespace {

const Chapter& chapter_named(const std::string& name) {
  std::vector<std::string> ids;
  for (const Chapter& chapter : tour_chapters()) {
    ids.push_back(chapter.id);
    if (name == chapter.id || name == std::to_string(ids.size())) return chapter;
  }
  throw InputError("the tour has no chapter " + in_quotes(name) + did_you_mean(name, ids));
}

int give_tour(const Arguments& arguments) {
  if (const std::optional<std::string> path = page_path(arguments)) {
    if (!arguments.words().empty()) {
      throw InputError("--html writes the whole tour; name no chapter");
    }
    write_file(*path, tour_html(false));
    return 0;
  }
  std::vector<const Chapter*> chosen;
  for (const std::string& name : arguments.words()) chosen.push_back(&chapter_named(name));
  TextPage page = standard_output_page();
  if (chosen.empty()) {
    print_contents(page);
    for (const Chapter& chapter : tour_chapters()) chosen.push_back(&chapter);
  }
  for (const Chapter* chapter : chosen) print_chapter(*chapter, page);
  return 0;
}

}  // namespace

Command tour_command() {
  return {.name = "tour",
          .words = "[CHAPTER]...",
          .summary = "Read the source as a short book.",
          .flags = {{"html", "FILE", "Write it as one page, with the comments beside the code."}},
          .run = give_tour};
}

}  // namespace minikafka
