#include "scenarios/engine/page/steps_json.h"

#include <boost/json/serialize.hpp>
#include <numeric>

#include "broker/replication/partition_events.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/narration/report.h"

namespace minikafka::page {
namespace {

std::vector<bool> worth_keeping(const std::vector<Scene>& scenes, std::size_t most) {
  std::vector<std::size_t> distance(scenes.size());  // To the nearest landmark.
  for (std::size_t i = 1; i + 1 < scenes.size(); ++i) {
    const Step& step = scenes[i].step;
    distance[i] = step.fault || step.kind != Step::Kind::deed ? 0 : distance[i - 1] + 1;
  }
  for (std::size_t i = scenes.size(); i-- > 1;) {
    distance[i - 1] = std::min(distance[i - 1], distance[i] + 1);
  }
  std::vector<std::size_t> order(scenes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return distance[i]; });
  std::vector<bool> kept(scenes.size());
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
    case Step::Kind::deed: break;
  }
  return step.fault ? "fault" : "event";
}

class StepWriter {
 public:
  StepWriter(const Run& run, Store& store) : run_(run), store_(store) {}

  void write(const Scene& scene, std::int64_t left_out) {
    const Step& step = scene.step;
    json::object shown = blank(kind_of(step), step.time, step.text);
    listen(step, shown);
    take_picture(scene.cluster);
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
      store_.source_files.insert(event->file);
    }
    if (const auto* check = origin.as<Check>()) {
      shown["text"] = text_json("This did not hold: " + step.text);
      shown["line"] = check->line;
    }
    if (const auto* line = origin.as<Line>()) shown["line"] = line->number;
    if (step.kind == Step::Kind::ask) ask(*origin.as<Line>(), shown);
    if (step.kind == Step::Kind::introduction) {
      shown["who"] = "";
      shown["text"] = text_json(run_.script.title.empty() ? run_.script.name : run_.script.title);
    }
    add(std::move(shown));
  }

  Steps finish() {
    Step end{.first_entry = run_.story.size(), .entry = run_.story.size() - 1};
    json::object verdict = blank("verdict", run_.story.back().time, "");
    listen(end, verdict);
    const auto last =
        std::ranges::find_if(run_.story.rbegin(), run_.story.rend(), &Entry::as<Snapshot>);
    take_picture(*last->as<Snapshot>());
    for (json::object& reveal : reveals_) {
      reveal["scene"] = scene_;
      reveal["time"] = verdict["time"];
      add(std::move(reveal));
    }
    verdict["scene"] = scene_;
    add(std::move(verdict));
    result_.sequences_mattered = cast_.sequences_mattered;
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
    result_.entries.push_back(heard_ - 1);
  }

  // Brings the cast up to a step, and notes who acts in it. A total of many entries has no arrow.
  void listen(const Step& step, json::object& shown) {
    constexpr std::size_t most_joined = 24;
    const bool total = step.entry > step.first_entry + most_joined;
    for (; heard_ <= step.entry; ++heard_) {
      const Entry& entry = run_.story[heard_];
      cast_.hear(entry);
      if (heard_ < (total ? step.entry : step.first_entry)) continue;
      const Event* event = entry.as<Event>();
      const Event* first = run_.story[step.first_entry].as<Event>();
      if (event != nullptr && first != nullptr && event->body->type() == first->body->type()) {
        if (!step.fault) shown["actors"].as_array().push_back(text_json(cast_.actor));
        for (const Arrow& arrow : cast_.arrows) {
          if (!total) shown["arrows"].as_array().push_back(arrow_json(arrow));
        }
      }
    }
  }

  void take_picture(Snapshot snapshot) {
    hold_back_watermarks(snapshot);
    scene_ = scene_json(snapshot, cast_);
    for (const std::string_view key : {"nodes", "partitions", "links"}) {
      for (json::value& part : scene_[key].as_array()) {
        const auto [place, is_new] =
            store_.places.try_emplace(json::serialize(part), store_.parts.size());
        if (is_new) store_.parts.push_back(part);
        part = place->second;
      }
    }
  }

  // A snapshot is taken once a node's work is done, which may be a step ahead of the caption. And
  // while no leader answers, the last watermark that one gave still says what is committed.
  void hold_back_watermarks(Snapshot& snapshot) {
    std::map<TopicPartition, Offset> about_to_move;
    for (std::size_t i = heard_;
         i < run_.story.size() && run_.story[i].time == run_.story[heard_ - 1].time; ++i) {
      const Event* event = run_.story[i].as<Event>();
      if (event == nullptr) break;
      if (const auto* moved = event->as<WatermarkMoved>()) {
        about_to_move.try_emplace(moved->partition, moved->from);
      }
    }
    for (Snapshot::Partition& partition : snapshot.partitions) {
      Offset& watermark = watermarks_[partition.name];
      if (partition.high_watermark.known()) watermark = partition.high_watermark;
      if (about_to_move.contains(partition.name)) {
        watermark = std::min(watermark, about_to_move[partition.name]);
      }
      partition.high_watermark = watermark;
    }
  }

  void ask(const Line& line, json::object& shown) {
    const auto prediction = std::ranges::find(run_.predictions, line.number, &Prediction::line);
    if (prediction == run_.predictions.end()) return;
    using About = Question::About;
    const About about = line.as<action::Ask>()->question.about;
    const std::map<About, std::string> words{{About::fate, "fate"},
                                             {About::leader, "leader"},
                                             {About::isr, "isr"},
                                             {About::elr, "isr"},
                                             {About::error, "error"}};
    shown["ask"] = json::object{{"about", words.contains(about) ? words.at(about) : ""},
                                {"value", text_json(prediction->value)},
                                {"answer", text_json(prediction->answer)}};
    reveals_.push_back(shown);
    reveals_.back()["kind"] = "reveal";
  }

  const Run& run_;
  Store& store_;
  Cast cast_;
  std::size_t heard_ = 0;
  std::map<TopicPartition, Offset> watermarks_;
  json::object scene_;
  std::vector<json::object> reveals_;
  Steps result_;
};

}  // namespace

Steps steps_json(const Film& film, std::size_t most, Store& store) {
  const std::vector<Scene>& scenes = film.scenes;
  const std::vector<bool> kept = worth_keeping(scenes, most);
  StepWriter writer(film.run, store);
  const auto introduces = [&](std::size_t i) {
    return i < scenes.size() && scenes[i].step.kind == Step::Kind::introduction;
  };
  std::int64_t left_out = 0;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    // The set-up lines share one step, the last of theirs.
    if (introduces(i) && introduces(i + 1)) continue;
    if (kept[i]) {
      writer.write(scenes[i], std::exchange(left_out, 0));
    } else {
      ++left_out;
    }
  }
  return writer.finish();
}

}  // namespace minikafka::page
