#include "scenarios/engine/narration/report.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/tour/tour.h"

namespace minikafka {
namespace {

using Style = TextPage::Style;

void print_checks(const Run& run, TextPage& page) {
  const std::int64_t total = std::ssize(run.checks);
  const std::int64_t failed = std::ranges::count(run.checks, false, &Check::held);
  for (const Check& check : run.checks) {
    if (check.held) continue;
    page.paragraph("", fmt::format("FAILED {}:{}", run.script.name, check.line), Style::bad);
    page.paragraph("    expected: ", check.text);
    page.paragraph("    found:    ", check.found);
  }
  if (failed > 0) {
    page.line(fmt::format("{} of {} failed.", failed, count_of(total, "check")), Style::bad);
  } else if (total > 0) {
    page.line(count_of(total, "expectation") + " held.", Style::good);
  }
  if (run.script.skipped_expectations > 0) {
    page.paragraph("", count_of(run.script.skipped_expectations, "expectation") +
                           " skipped: the script's own settings were changed.");
  }
}

}  // namespace

void print_report(const Run& run, TextPage& page) {
  print_verdict(run.verdict, page);
  for (const Prediction& prediction : run.predictions) {
    page.gap();
    page.paragraph("Predict: ", prediction.question, Style::question);
    page.paragraph("Answer:  ", prediction.answer);
  }
  page.gap();
  print_checks(run, page);
  for (const action::Variant& variant : run.script.variants) {
    if (variant.name == run.script.variant) continue;
    page.paragraph(
        "Try ", fmt::format("--variant {} ({})", variant.name, overrides_text(variant.overrides)));
  }
  std::vector<std::string> chapters;
  for (const Chapter* chapter : chapters_of(run.script.name)) chapters.push_back(chapter->id);
  if (!chapters.empty()) page.paragraph("Read the code: ", "minikafka tour " + join(chapters, " "));
}

}  // namespace minikafka
