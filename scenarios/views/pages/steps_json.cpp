#include "scenarios/views/pages/steps_json.h"

#include <numeric>

#include "scenarios/engine/script/configure.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/scene_tracker.h"

namespace minikafka::page {
namespace {

// Marks the `most` steps that are nearest to an end, a fault or a caption.
std::vector<bool> worth_keeping(const std::vector<RecordedStep>& steps, std::size_t most) {
  std::vector<std::size_t> distance(steps.size());
  for (std::size_t i = 1; i + 1 < steps.size(); ++i) {
    const Step& step = steps[i].step;
    distance[i] = step.fault || step.kind != Step::Kind::event ? 0 : distance[i - 1] + 1;
  }
  for (std::size_t i = steps.size(); i-- > 1;) {
    distance[i - 1] = std::min(distance[i - 1], distance[i] + 1);
  }
  std::vector<std::size_t> order(steps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return distance[i]; });
  std::vector<bool> kept(steps.size());
  for (std::size_t i = 0; i < std::min(most, order.size()); ++i) kept[order[i]] = true;
  return kept;
}

std::string kind_of(const Step& step) {
  constexpr std::array words{"event", "start", "say", "note", "ask", "warning", "warning"};
  return step.fault ? "fault" : words.at(static_cast<int>(step.kind));
}

class StepWriter {
 public:
  StepWriter(const Run& run, SharedParts& shared) : run_(run), shared_(shared) {}

  void write(const RecordedStep& recorded, std::int64_t left_out) {
    Step step = recorded.step;
    if (left_out > 0) step.text += fmt::format(" (after {} not shown)", count_of(left_out, "step"));
    if (step.event) shared_.source_files.insert(step.event->file);
    JsonObject shown = caption_json(step);
    advance_to(step, recorded.moment, shown);
    if (step.kind == Step::Kind::ask) ask(step.line, shown);
    if (const Script& script = run_.script; step.kind == Step::Kind::introduction) {
      shown.add({{"who", ""},
                 {"text", script.title.empty() ? script.name : script.title},
                 {"defaults", own_defaults_text(script)}});
    }
    add(std::move(shown));
  }

  // The last steps are the answers to the predictions, and then the verdict.
  Steps finish(const Moment& ending) {
    const Step end{
        .time = run_.story.back().time, .first_entry = run_.story.size(), .entry = ending.entry};
    JsonObject verdict = caption_json(end);
    verdict["kind"] = "verdict";
    advance_to(end, ending, verdict);
    for (JsonObject& reveal : reveals_) {
      reveal.add({{"kind", "reveal"}, {"scene", verdict["scene"]}, {"time", verdict["time"]}});
      add(std::move(reveal));
    }
    add(std::move(verdict));
    result_.sequences_mattered = tracker_.sequences_mattered;
    return std::move(result_);
  }

 private:
  void add(JsonObject step) {
    result_.steps.push_back(std::move(step));
    result_.summary.entries.push_back(applied_ - 1);
  }

  // Brings the scene up to a step, and notes who acts in it. A total of many entries has no arrow.
  void advance_to(const Step& step, const Moment& moment, JsonObject& shown) {
    constexpr std::size_t most_joined = 24;
    const bool total = step.entry > step.first_entry + most_joined;
    json::array actors;
    std::vector<Arrow> arrows;
    for (; applied_ <= step.entry; ++applied_) {
      const Entry& entry = run_.story[applied_];
      tracker_.apply(entry, moment.cluster);
      if (applied_ < (total ? step.entry : step.first_entry)) continue;
      const Event* event = entry.as<Event>();
      if (event == nullptr || !step.event) continue;
      if (event->body->type() != step.event->body->type()) continue;
      if (!step.fault) actors.emplace_back(tracker_.actor);
      if (!total) arrows.insert(arrows.end(), tracker_.arrows.begin(), tracker_.arrows.end());
    }
    shown.add({{"actors", actors},
               {"arrows", json_array(arrows, arrow_json)},
               {"scene", shared_scene(moment)}});
  }

  // A scene names its nodes, partitions and links by their places in the shared parts.
  JsonObject shared_scene(const Moment& moment) {
    JsonObject scene = scene_json(moment, tracker_.scene);
    for (const std::string_view key : {"nodes", "partitions", "links"}) {
      for (json::value& part : scene[key].as_array()) {
        const auto [place, is_new] =
            shared_.places.try_emplace(json::serialize(part), shared_.parts.size());
        if (is_new) shared_.parts.push_back(part);
        part = place->second;
      }
    }
    return scene;
  }

  void ask(int line, JsonObject& shown) {
    const auto prediction = std::ranges::find(run_.predictions, line, &Prediction::line);
    if (prediction == run_.predictions.end()) return;
    shown["ask"] = JsonObject{{"value", prediction->value}, {"answer", prediction->answer}};
    reveals_.push_back(shown);
  }

  const Run& run_;
  SharedParts& shared_;
  SceneTracker tracker_;
  std::size_t applied_ = 0;
  std::vector<JsonObject> reveals_;
  Steps result_;
};

}  // namespace

JsonObject caption_json(const Step& step) {
  JsonObject caption{{"kind", kind_of(step)},
                     {"time", to_millis(step.time)},
                     {"who", step.who},
                     {"text", step.text},
                     {"minor", step.minor},
                     {"full_text", step.full_text},
                     {"file", step.event ? step.event->file : ""},
                     {"line", step.event ? step.event->line : step.line}};
  if (!step.event) return caption;
  static std::map<std::string, SourceLines> files;  // The live page asks several times a second.
  SourceLines& lines = files[step.event->file];
  if (lines.empty()) lines = lines_in(source_file(step.event->file));
  if (lines.empty()) return caption;  // The binary does not have that file.
  caption["definition"] = json_of(definition_around(lines, step.event->line - 1));
  return caption;
}

Steps steps_json(const Recording& recording, std::size_t most, SharedParts& shared) {
  const std::vector<RecordedStep>& steps = recording.steps;
  const std::vector<bool> kept = worth_keeping(steps, most);
  StepWriter writer(recording.run, shared);
  const auto introduces = [&](std::size_t i) {
    return i < steps.size() && steps[i].step.kind == Step::Kind::introduction;
  };
  std::int64_t left_out = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    // The set-up lines share one step, the last of theirs.
    if (introduces(i) && introduces(i + 1)) continue;
    if (kept[i]) {
      writer.write(steps[i], std::exchange(left_out, 0));
    } else {
      ++left_out;
    }
  }
  return writer.finish(recording.ending);
}

}  // namespace minikafka::page
