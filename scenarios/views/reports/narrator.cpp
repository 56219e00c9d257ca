#include "scenarios/views/reports/narrator.h"

#include "scenarios/engine/script/configure.h"

namespace minikafka {

std::string changed_settings(const Script& script) {
  Texts parts;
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
    // A script that defines its terms is for readers who do not know these settings yet.
    std::string defaults = own_defaults_text(*script);
    if (!all_ && !defaults.empty() && !actions_in<action::Terms>(script->lines).empty()) {
      defaults = "Some defaults are not Kafka's here. --all lists them.";
    }
    page_.paragraph("", defaults, Style::faint);
    page_.gap();
  }
  // A note speaks of the picture. Other captions need one only if a fault has changed it.
  const Line* line = entry.as<Line>();
  const bool is_note = line != nullptr && line->as<action::Note>() != nullptr;
  if (all_ || focus_.basics || is_note || has_new_fault_) draw_waiting();
  waiting_.reset();
  has_new_fault_ |= line != nullptr && line->is_fault() && !focus_.on_effects;

  builder_.hear(entry);
  if (const auto* snapshot = entry.as<Snapshot>()) {
    flush();
    waiting_ = *snapshot;
  }
  if (builder_.ends_in_caption()) flush();
}

void Narrator::print(const std::vector<Step>& steps) {
  for (const Step& step : steps_shown(steps, all_)) {
    const bool is_usual =
        step.text == "1 broker and a controller" || step.text.ends_with(": 1 partition");
    if (step.kind == Step::Kind::introduction && is_usual && !all_ && focus_.has_readers) continue;
    if (step.kind == Step::Kind::event && !std::exchange(timed_, true)) {
      page_.gap();
      page_.line("seconds   who         what and why  (! marks what the script breaks or repairs)",
                 Style::faint);
    }
    page_.step(step);
  }
}

// Only the partitions that look different now. One that is empty and in order needs no drawing.
void Narrator::draw_waiting() {
  if (!waiting_) return;
  const Focus focus = all_ ? Focus{} : focus_;
  Snapshot snapshot = *std::exchange(waiting_, std::nullopt);
  std::erase_if(snapshot.partitions, [&](const Snapshot::Partition& partition) {
    const auto is_empty = [](const Snapshot::Replica& each) { return each.end <= Offset(0); };
    const bool is_new = partition.decided.leader_epoch == LeaderEpoch(0) &&
                        std::ranges::all_of(partition.replicas, is_empty);
    const auto drawing = draw({{partition}, snapshot.servers, snapshot.links}, focus);
    return std::exchange(drawn_[partition.name], drawing) == drawing || (is_new && !all_);
  });
  if (snapshot.partitions.empty()) return;
  page_.gap();
  for (const std::string& line : draw(snapshot, focus)) page_.line(line);
  page_.gap();
  has_new_fault_ = false;
}

}  // namespace minikafka
