// The steps of one run, each with its caption, its picture and its line of source.
#include <numeric>

#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/scene_tracker.h"

namespace minikafka::page {
namespace {

// The places of the `most` steps that are nearest to an end, a fault or a caption.
std::set<std::size_t> worth_keeping(const std::vector<RecordedStep>& steps, std::size_t most) {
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
  order.resize(std::min(most, order.size()));
  return {order.begin(), order.end()};
}

// The file whose opening comment explains this one. For a rule, that is its header.
std::string explainer_of(const std::string& file) {
  const bool is_rule = source_file(file).starts_with("// The rule that ");
  return is_rule ? file.substr(0, file.rfind('.')) + ".h" : file;
}

// A picture shows nothing that its reader has not met, unless they ask for `all` steps.
Subjects left_out_of_pictures(const Recording& recording, bool all) {
  const Script& script = recording.run.script;
  Subjects left_out;
  // Where many producers are compared, the plots say what became of their records.
  if (!actions_in<action::Plot>(script.lines).empty()) {
    left_out = {"accumulator", "in flight", "was told"};
  }
  if (all) return left_out;
  if (focus_of(script).basics) {
    left_out.insert({"controller", "coordinator", "accumulator", "in flight", "settings", "isr"});
  }
  for (const char* number : {"epoch", "generation"}) {
    const auto speaks_of_it = [&](const RecordedStep& each) {
      return !each.step.minor && each.step.text.find(number) != std::string::npos;
    };
    if (std::ranges::none_of(recording.steps, speaks_of_it)) left_out.insert(number);
  }
  return left_out;
}

struct StepWriter {
  const Recording& recording;
  SharedParts& shared;
  Subjects left_out = left_out_of_pictures(recording, false);
  Subjects always_left_out = left_out_of_pictures(recording, true);
  std::size_t applied = 0;
  SceneTracker tracker;

  // Brings the scene up to a step, and notes who acts in it. A total of many entries has no arrow.
  JsonObject write(const Step& step, const Moment& moment) {
    constexpr std::size_t most_joined = 24;
    const bool total = step.entry > step.first_entry + most_joined;
    std::vector<NodeName> actors;
    std::vector<Arrow> arrows;
    for (; applied <= step.entry; ++applied) {
      const Entry& entry = recording.run.story[applied];
      tracker.apply(entry, moment.cluster);
      if (applied < (total ? step.entry : step.first_entry)) continue;
      const Event* event = entry.as<Event>();
      if (event == nullptr || !step.event) continue;
      if (event->body->type() != step.event->body->type()) continue;
      if (!step.fault) actors.push_back(tracker.actor);
      if (!total) add_all(arrows, tracker.arrows);
    }
    if (step.event) shared.source_files.insert({step.event->file, explainer_of(step.event->file)});
    JsonObject shown = caption_json(step);
    shown.add({{"entry", applied - 1},
               {"actors", actors},
               {"arrows", json_array(arrows, arrow_json)},
               {"scene", share(scene_json(moment, tracker.scene, left_out))},
               {"full_scene", share(scene_json(moment, tracker.scene, always_left_out))}});
    return shown;
  }

  // A scene names its nodes, partitions and links by their places in the shared parts.
  JsonObject share(JsonObject scene) {
    for (const std::string_view key : {"nodes", "partitions", "links"}) {
      for (json::value& part : scene[key].as_array()) {
        const auto [place, is_new] =
            shared.places.try_emplace(json::serialize(part), shared.parts.size());
        if (is_new) shared.parts.push_back(part);
        part = place->second;
      }
    }
    return scene;
  }
};

}  // namespace

JsonObject caption_json(const Step& step) {
  constexpr std::array kinds{"event", "start", "say", "note", "ask", "warning", "warning"};
  JsonObject caption{{"kind", step.fault ? "fault" : kinds.at(static_cast<int>(step.kind))},
                     {"time", to_millis(step.time)},
                     {"who", step.who},
                     {"text", step.text},
                     {"minor", step.minor},
                     {"full_text", step.full_text},
                     {"file", step.event ? step.event->file : ""},
                     {"line", step.event ? step.event->line : step.line}};
  if (!step.event) return caption;
  static std::map<std::string, Texts> files;  // The live page asks several times a second.
  Texts& lines = files[step.event->file];
  if (lines.empty()) lines = lines_in(source_file(step.event->file));
  if (lines.empty()) return caption;  // The binary does not have that file.
  caption.add({{"definition", definition_around(lines, step.event->line - 1)},
               {"explainer", explainer_of(step.event->file)}});
  return caption;
}

JsonObject steps_json(const Recording& recording, std::size_t most, SharedParts& shared) {
  const auto& [run, steps, ending, frames] = recording;
  const std::set<std::size_t> kept = worth_keeping(steps, most);
  StepWriter writer{recording, shared};
  json::array written;
  std::int64_t skipped = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Step step = steps[i].step;
    // The set-up lines share one step, the last of theirs. Its caption is the script's title.
    if (step.kind == Step::Kind::introduction) {
      if (i + 1 < steps.size() && steps[i + 1].step.kind == step.kind) continue;
      step.who.clear();
      step.text = run.script.title.empty() ? run.script.name : run.script.title;
    }
    // Nobody can check a note's words. But this is not the run that it was written for.
    if (step.kind == Step::Kind::note && !run.passed()) {
      step.kind = Step::Kind::warning;
      step.text = "This note may no longer hold: " + step.text;
    }
    if (skipped > 0) step.text += fmt::format(" (after {} not shown)", count_of(skipped, "step"));
    if (kept.contains(i)) written.push_back(writer.write(step, steps[i].moment));
    skipped = kept.contains(i) ? 0 : skipped + 1;
  }

  // The last steps are the answers to the predictions, and then the verdict.
  JsonObject last = writer.write({.time = run.story.back().time, .entry = ending.entry}, ending);
  for (const Prediction& asked : run.predictions) {
    last.add({{"kind", "reveal"}, {"text", asked.question}, {"line", asked.line}});
    written.push_back(last);
  }
  last.add({{"kind", "verdict"}, {"text", ""}, {"line", 0}});
  written.push_back(std::move(last));
  return {{"steps", std::move(written)}, {"sequences", writer.tracker.sequences_mattered}};
}

}  // namespace minikafka::page
