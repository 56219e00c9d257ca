#include "scenarios/views/reports/narrator.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/own_defaults.h"
#include "scenarios/views/reports/drawing.h"

namespace minikafka {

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

std::vector<std::string> override_texts(const std::vector<Override>& overrides) {
  return transformed(overrides, [](const Override& one) { return overrides_text({one}); });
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
