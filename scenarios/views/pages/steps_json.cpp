#include "scenarios/views/pages/steps_json.h"

#include <boost/json/serialize.hpp>
#include <numeric>

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/script/own_defaults.h"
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
  switch (step.kind) {
    case Step::Kind::introduction: return "start";
    case Step::Kind::say: return "say";
    case Step::Kind::note: return "note";
    case Step::Kind::ask: return "ask";
    case Step::Kind::warning:
    case Step::Kind::failure: return "warning";
    case Step::Kind::event: break;
  }
  return step.fault ? "fault" : "event";
}

class StepWriter {
 public:
  StepWriter(const Run& run, SharedParts& shared) : run_(run), shared_(shared) {}

  void write(const RecordedStep& recorded, std::int64_t left_out) {
    const Step& step = recorded.step;
    json::object shown = blank(kind_of(step), step.time, step.text);
    advance_to(step, recorded.moment, shown);
    shown["scene"] = scene_;
    shown["who"] = text_json(step.who);
    if (left_out > 0) {
      shown["text"] =
          text_json(fmt::format("{} (after {} not shown)", step.text, count_of(left_out, "step")));
    }

    const Entry& origin = run_.story[step.first_entry];
    if (const auto* event = origin.as<Event>()) {
      shown["file"] = event->file;
      shown["line"] = event->line;
      shared_.source_files.insert(event->file);
    }
    if (const auto* check = origin.as<Check>()) {
      shown["text"] = text_json("This check failed: " + step.text);
      shown["line"] = check->line;
    }
    if (const auto* line = origin.as<Line>()) shown["line"] = line->number;
    if (step.kind == Step::Kind::ask) ask(*origin.as<Line>(), shown);
    if (step.kind == Step::Kind::introduction) {
      shown["who"] = "";
      shown["text"] = text_json(run_.script.title.empty() ? run_.script.name : run_.script.title);
      shown["defaults"] = text_json(own_defaults_text(run_.script));
    }
    add(std::move(shown));
  }

  // The last steps are the answers to the predictions, and then the verdict.
  Steps finish(const Moment& ending) {
    Step end{.first_entry = run_.story.size(), .entry = ending.entry};
    json::object verdict = blank("verdict", run_.story.back().time, "");
    advance_to(end, ending, verdict);
    for (json::object& reveal : reveals_) {
      reveal["scene"] = scene_;
      reveal["time"] = verdict["time"];
      add(std::move(reveal));
    }
    verdict["scene"] = scene_;
    add(std::move(verdict));
    result_.sequences_mattered = tracker_.sequences_mattered;
    return std::move(result_);
  }

 private:
  static json::object blank(const std::string& kind, Duration time, const std::string& text) {
    return {{"kind", kind},
            {"time", to_millis(time)},
            {"who", ""},
            {"text", text_json(text)},
            {"file", ""},
            {"line", 0},
            {"actors", json::array()},
            {"arrows", json::array()}};
  }

  void add(json::object step) {
    result_.steps.push_back(std::move(step));
    result_.summary.entries.push_back(applied_ - 1);
  }

  // Brings the scene up to a step, and notes who acts in it. A total of many entries has no arrow.
  void advance_to(const Step& step, const Moment& moment, json::object& shown) {
    constexpr std::size_t most_joined = 24;
    const bool total = step.entry > step.first_entry + most_joined;
    for (; applied_ <= step.entry; ++applied_) {
      const Entry& entry = run_.story[applied_];
      tracker_.apply(entry, moment.cluster);
      if (applied_ < (total ? step.entry : step.first_entry)) continue;
      const Event* event = entry.as<Event>();
      const Event* first = run_.story[step.first_entry].as<Event>();
      if (event != nullptr && first != nullptr && event->body->type() == first->body->type()) {
        if (!step.fault) shown["actors"].as_array().push_back(text_json(tracker_.actor));
        for (const Arrow& arrow : tracker_.arrows) {
          if (!total) shown["arrows"].as_array().push_back(arrow_json(arrow));
        }
      }
    }
    update_scene(moment);
  }

  // A scene names its nodes, partitions and links by their places in the shared parts.
  void update_scene(const Moment& moment) {
    scene_ = scene_json(moment, tracker_.scene);
    for (const std::string_view key : {"nodes", "partitions", "links"}) {
      for (json::value& part : scene_[key].as_array()) {
        const auto [place, is_new] =
            shared_.places.try_emplace(json::serialize(part), shared_.parts.size());
        if (is_new) shared_.parts.push_back(part);
        part = place->second;
      }
    }
  }

  void ask(const Line& line, json::object& shown) {
    const auto prediction = std::ranges::find(run_.predictions, line.number, &Prediction::line);
    if (prediction == run_.predictions.end()) return;
    shown["ask"] = json::object{{"value", text_json(prediction->value)},
                                {"answer", text_json(prediction->answer)}};
    reveals_.push_back(shown);
    reveals_.back()["kind"] = "reveal";
  }

  const Run& run_;
  SharedParts& shared_;
  SceneTracker tracker_;
  std::size_t applied_ = 0;
  json::object scene_;
  std::vector<json::object> reveals_;
  Steps result_;
};

}  // namespace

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
