#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/commands/lesson_commands.h"
#include "scenarios/engine/explain/comparison.h"
#include "scenarios/engine/page/pages.h"

namespace minikafka {
namespace {

int compare_runs(const Arguments& arguments) {
  const Script script = seeded_script(script_name(arguments), arguments);
  const std::optional<std::string> path = page_path(arguments);
  std::vector<Variation> variations;
  for (const std::string& text : arguments.all("vary")) variations.push_back(parse_variation(text));
  const RunComparison comparison = compare(
      script, variations, arguments.text("variant").value_or(""), chosen_overrides(arguments));

  if (path) {
    write_file(*path, page::comparison_page(script, comparison));
  }
  if (arguments.has("json")) {
    fmt::print("{}\n", printable_json(comparison_json(comparison)));
  } else {
    TextPage page = standard_output_page();
    page.paragraph("", script.title, TextPage::Style::strong);
    print_comparison(comparison, page);
  }
  return comparison.passed() ? 0 : 1;
}

}  // namespace

Command compare_command() {
  std::vector<Flag> flags = script_flags();
  flags.insert(flags.begin(),
               {"vary", "[WHO:]KEY=V1,V2",
                "Run under each of these values, in every combination. Without it, the script's "
                "variants are compared.",
                true});
  flags.push_back(
      {"html", "FILE", "Also write a page with the runs side by side, each to step through."});
  flags.push_back({"json", "", "Print the comparison as one JSON object."});
  return {.name = "compare",
          .words = "LESSON|FILE",
          .summary = "Replay a script under several settings, side by side.",
          .flags = flags,
          .run = compare_runs};
}

}  // namespace minikafka
