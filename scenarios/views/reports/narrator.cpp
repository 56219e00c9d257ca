#include "scenarios/views/reports/narrator.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/own_defaults.h"
#include "scenarios/views/reports/drawing.h"

namespace minikafka {
namespace {

using Style = TextPage::Style;

void print_event(const Step& step, TextPage& page) {
  constexpr std::size_t who_width = 11;
  const std::string who = printable(step.who);
  const std::string when =
      fmt::format("{:>7} {} ", seconds_text(step.time), step.fault ? '!' : ' ');
  const Style style = step.fault ? Style::bad : Style::plain;
  if (display_width(who) <= who_width) {
    page.paragraph(when + pad(who, who_width + 1), step.text, style);
  } else {
    page.paragraph(when, who + " " + step.text, style);
  }
  for (const std::string& fields : step.detail) {
    const std::size_t depth = std::min(fields.find_first_not_of(' '), fields.size());
    page.paragraph(std::string(12 + depth, ' '), trim(fields), Style::faint);
  }
}

void print_caption(std::string_view margin, const Step& step, Style style, TextPage& page) {
  page.gap();
  page.paragraph(margin, step.text, style);
  page.gap();
}

}  // namespace

std::string changed_settings(const Script& script) {
  std::vector<std::string> parts;
  for (const action::Variant& variant : script.variants) {
    if (variant.name != script.variant) continue;
    parts.push_back(
        fmt::format("Variant {}: {}.", variant.name, overrides_text(variant.overrides)));
  }
  if (!script.overrides.empty()) parts.push_back("With " + overrides_text(script.overrides) + ".");
  return join(parts, " ");
}

std::string seconds_text(Duration time) {
  return fmt::format("{}.{:03}", to_millis(time) / 1000, to_millis(time) % 1000);
}

void print_step(const Step& step, TextPage& page) {
  switch (step.kind) {
    case Step::Kind::event: return print_event(step, page);
    case Step::Kind::introduction: return page.paragraph(pad("    " + step.who, 14), step.text);
    case Step::Kind::say: return print_caption("", step, Style::strong, page);
    case Step::Kind::note: return print_caption("=> ", step, Style::strong, page);
    case Step::Kind::ask: return print_caption("Predict: ", step, Style::question, page);
    case Step::Kind::warning: return print_caption("Warning: ", step, Style::bad, page);
    case Step::Kind::failure: return print_caption("FAILED: ", step, Style::bad, page);
  }
}

Narrator::Narrator(TextPage& page, const Script& script)
    : page_(page),
      builder_(focus_of(script)),
      title_(script.title),
      settings_(changed_settings(script)),
      defaults_(own_defaults_text(script)) {}

// A caption or a drawing ends whatever the builder was joining, so all steps before it are printed.
void Narrator::hear(const Entry& entry) {
  if (!title_.empty() || !settings_.empty() || !defaults_.empty()) {
    page_.paragraph("", std::exchange(title_, ""), Style::strong);
    page_.paragraph("", std::exchange(settings_, ""));
    page_.paragraph("", std::exchange(defaults_, ""), Style::faint);
    page_.gap();
  }
  builder_.hear(entry);
  if (const auto* snapshot = entry.as<Snapshot>()) {
    flush();
    print(*snapshot);
  }
  if (builder_.ends_in_caption()) flush();
}

void Narrator::print(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::event && !std::exchange(timed_, true)) {
      page_.gap();
      page_.line("seconds   who         what and why  (! marks what the script breaks or repairs)",
                 Style::faint);
    }
    print_step(step, page_);
  }
}

void Narrator::print(const Snapshot& snapshot) {
  std::vector<std::string> drawing = draw(snapshot);
  if (drawing == last_drawing_) return;
  page_.gap();
  for (const std::string& line : drawing) page_.line(line);
  page_.gap();
  last_drawing_ = std::move(drawing);
}

}  // namespace minikafka
