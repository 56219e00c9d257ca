#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/commands/lesson_commands.h"
#include "scenarios/engine/explain/explanation.h"
#include "scenarios/engine/narration/narrator.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/words.h"

namespace minikafka {
namespace {

void print_explanation(const Run& run, const RecordVerdict& record, TextPage& page) {
  const Explanation explanation = explain(run, record);
  page.gap();
  page.paragraph("", "What became of " + record.label + " in " + record.topic + "?",
                 TextPage::Style::strong);
  page.paragraph("", changed_settings(run.script));
  page.gap();
  for (const Step& step : explanation.steps) {
    print_step(step, page);
    const Entry& entry = run.story[step.first_entry];
    const auto* event = entry.as<Event>();
    const std::string source =
        event != nullptr ? event->file + ":" + std::to_string(event->line)
                         : "the script's line " + std::to_string(entry.as<Line>()->number);
    page.paragraph(pad("", 22), "(" + source + ")", TextPage::Style::faint);
  }
  page.gap();
  page.paragraph("", explanation.conclusion, TextPage::Style::strong);
}

int explain_record(const Arguments& arguments) {
  if (arguments.words().size() != 2) {
    throw InputError("name a lesson or file, and then a record, as in: explain leader-crash B");
  }
  const std::string& label = arguments.words()[1];
  const Run run =
      simulate(chosen_script(arguments.words()[0], arguments), Story::Detail::everything);
  Labels sent;
  TextPage page = standard_output_page();
  for (const RecordVerdict& record : run.verdict.records) {
    if (record.label == label) print_explanation(run, record, page);
    sent.push_back(record.label);
  }
  if (contains(sent, label)) return 0;
  throw InputError("this run sends no record " + in_quotes(label) + did_you_mean(label, sent));
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .words = "LESSON|FILE LABEL",
          .summary = "Tell in a few steps why one record met its fate.",
          .flags = script_flags(),
          .run = explain_record};
}

}  // namespace minikafka
