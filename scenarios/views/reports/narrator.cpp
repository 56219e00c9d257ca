#include "scenarios/views/reports/narrator.h"

#include "scenarios/engine/script/configure.h"

namespace minikafka {

std::string changed_settings(const Script& script) {
  std::vector<std::string> parts;
  if (const auto* variant = find_by(script.variants, &action::Variant::name, script.variant)) {
    parts.push_back("Variant " + variant->name + ": " + overrides_text(variant->overrides) + ".");
  }
  if (!script.overrides.empty()) parts.push_back("With " + overrides_text(script.overrides) + ".");
  return join(parts, " ");
}

// A caption or a drawing ends whatever the builder was joining, so all steps before it are printed.
void Narrator::hear(const Entry& entry) {
  if (const Script* script = std::exchange(script_, nullptr)) {
    page_.paragraph("", script->title, Style::strong);
    page_.paragraph("", changed_settings(*script));
    page_.paragraph("", own_defaults_text(*script), Style::faint);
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
    page_.step(step);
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
