#include "scenarios/engine/page/lesson_json.h"

#include <boost/json/serialize.hpp>
#include <numeric>

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/fetch.h"
#include "common/protocol/frame.h"
#include "common/records/summary.h"
#include "scenarios/engine/explain/explanation.h"
#include "scenarios/engine/narration/recording.h"
#include "scenarios/engine/narration/verdict_table.h"
#include "scenarios/engine/page/frame_summary.h"
#include "scenarios/engine/page/scene_tracker.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka::page {
namespace {

struct Steps {
  json::array steps;
  RunSummary summary;
  bool sequences_mattered = false;
};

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

// Writes each step with its caption, its picture and its line of source.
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

// A run of more than `most` steps keeps those nearest to its ends, its faults and its captions.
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

struct RecordedFrame {
  std::size_t entry = 0;  // How many entries come before it, in a story without frames.
  Duration time{};
  FrameInfo info;
  std::string fate;
};

// Runs a script again, and keeps the frames that are worth a row in a sequence diagram. Polls that
// bring nothing new are left out, and so is everything after `most`.
class FrameRecorder final : public StoryListener {
 public:
  FrameRecorder(const Script& script, std::size_t most)
      : most_(most), stage_(make_simulated_stage(script.seed, &story_)) {
    stage_->faults().show_wire = true;
    (void)run_script(script, *stage_, story_);
  }

  void hear(const Entry& entry) override {
    const Event* event = entry.as<Event>();
    if (const auto* passed = event != nullptr ? event->as<FramePassed>() : nullptr) {
      if (is_worth_showing(passed->frame) && !entry.during_setup) {
        keep(entry, passed->frame, "passed");
      }
      return;
    }
    ++entries_;
    if (event == nullptr) return;
    if (const auto* dropped = event->as<FrameDropped>()) keep(entry, dropped->frame, "lost");
    if (const auto* held = event->as<FrameHeld>()) keep(entry, held->frame, "held");
    if (const auto* rejected = event->as<FrameRejected>()) keep(entry, rejected->frame, "refused");
  }

  std::vector<RecordedFrame> kept;
  bool more = false;

 private:
  void keep(const Entry& entry, const FrameInfo& frame, std::string fate) {
    more = kept.size() == most_;
    stage_->faults().show_wire = !more;
    if (!more) kept.push_back({entries_, entry.time, frame, std::move(fate)});
  }

  // Followers and clients ask the same again and again. Only a change is shown.
  bool is_worth_showing(const FrameInfo& frame) {
    const Api* api = find_api(frame.api_key);
    const bool request = frame.direction == Direction::request;
    if (api == nullptr || frame.from == runner_name || frame.to == runner_name) return false;
    for (const std::string_view routine :
         {"api-versions", "broker-heartbeat", "fetch-metadata", "heartbeat"}) {
      if (api->name == routine) return false;
    }
    if (api->name != "fetch" && api->name != "metadata") return true;
    if (api->name == "fetch" && !request) return brings_something(frame);

    const Reader body =
        request ? request_body(frame.frame, *api) : response_body(frame.frame, *api, frame.version);
    Bytes said(body.rest());
    if (api->name == "fetch") said = wanted_offsets(frame);
    // Of metadata, only an answer that differs from the last one, whoever gave it.
    if (api->name == "metadata" && request) return false;
    const NodeName& sender = request ? frame.from : "";
    return std::exchange(last_said_[{sender, frame.to}], said) != said && !said.empty();
  }

  static Bytes wanted_offsets(const FrameInfo& frame) {
    const auto fetch = parse_request<FetchRequest>(frame.frame, frame.version);
    Bytes wanted;
    for (const auto& topic : fetch.value_or(FetchRequest{}).topics) {
      if (topic.name.starts_with("__")) continue;
      for (const auto& partition : topic.partitions) {
        wanted += std::to_string(partition.fetch_offset.value) + " ";
      }
    }
    return wanted;
  }

  static bool brings_something(const FrameInfo& frame) {
    const auto fetched = parse_response<FetchRequest>(frame.frame, frame.version);
    for (const auto& topic : fetched.value_or(FetchResponse{}).topics) {
      if (topic.name.starts_with("__")) continue;
      for (const auto& partition : topic.partitions) {
        if (!partition.records.bytes.empty() || partition.diverging_epoch) return true;
      }
    }
    return false;
  }

  std::size_t most_;
  std::size_t entries_ = 0;
  std::map<std::pair<NodeName, NodeName>, Bytes> last_said_;
  Story story_{Story::Detail::everything, this};
  std::unique_ptr<Stage> stage_;
};

// Of all the runs of a page together. They keep it to a few megabytes.
constexpr std::size_t most_steps = 1500;
constexpr std::size_t most_frames = 3000;
constexpr std::size_t most_script_lines = 2000;

json::value message_json(const RecordedFrame& frame, const RunSummary& summary) {
  constexpr std::size_t most_fields = 24;
  const FrameInfo& info = frame.info;
  const Api& api = *find_api(info.api_key);
  std::vector<std::string> fields = describe_frame(info.frame, info.direction, api, info.version);
  if (fields.size() > most_fields) {
    fields[most_fields] = fmt::format("  more_lines={}", fields.size() - most_fields);
    fields.resize(most_fields + 1);
  }
  const auto before =
      std::ranges::lower_bound(summary.entries, frame.entry) - summary.entries.begin();
  return json::object{{"after", std::max<std::ptrdiff_t>(before - 1, 0)},
                      {"time", to_millis(frame.time)},
                      {"from", text_json(info.from)},
                      {"to", text_json(info.to)},
                      {"api", api.name},
                      {"version", info.version},
                      {"request", info.direction == Direction::request},
                      {"fate", frame.fate},
                      {"summary", text_json(shorten(frame_summary(info), 200))},
                      {"fields", texts_json(fields)}};
}

json::value verdict_json(const Run& run, const VerdictTable& table) {
  json::array rows;
  for (const VerdictTable::Row& row : table.rows) {
    rows.push_back(json::object{{"cells", texts_json(row.cells)},
                                {"label", label_json(row.record->label)},
                                {"single", row.single},
                                {"surprise", row.surprise},
                                {"surprising_cells", json::array(row.surprising_cells.begin(),
                                                                 row.surprising_cells.end())}});
  }
  std::vector<std::string> failures;
  for (const Check& check : run.checks) {
    if (check.held || failures.size() == most_records_told) continue;
    failures.push_back(
        fmt::format("Line {}, {}: {}", check.line, shorten(check.text, 200), check.found));
  }
  json::array faults;
  for (const auto& [line, text, fired] : run.faults) {
    if (faults.size() == most_records_told) break;
    faults.push_back(
        json::object{{"line", line}, {"text", text_json(shorten(text, 80))}, {"fired", fired}});
  }
  const std::size_t more_faults = run.faults.size() - faults.size();
  return json::object{{"head", texts_json(table.head)},
                      {"record_column", VerdictTable::record_column},
                      {"fate_column", VerdictTable::fate_column},
                      {"rows", std::move(rows)},
                      {"more_rows", table.more_rows},
                      {"meanings", texts_json(table.meanings)},
                      {"faults", std::move(faults)},
                      {"more_faults", more_faults},
                      {"failures", texts_json(failures)}};
}

// Each explanation reads the whole story, so a long one gets few: the surprises, then one record of
// each row, and then the last records, which are those in the last picture.
json::array explanations_json(const Run& run, const VerdictTable& table,
                              const RunSummary& summary) {
  const std::size_t most = std::clamp<std::size_t>(1'000'000 / run.story.size(), 4, 100);
  std::vector<const RecordVerdict*> chosen;
  const auto choose = [&](const RecordVerdict* record) {
    if (chosen.size() < most && !contains(chosen, record)) chosen.push_back(record);
  };
  for (const VerdictTable::Row& row : table.rows) {
    if (row.surprise) choose(row.record);
  }
  for (const VerdictTable::Row& row : table.rows) choose(row.record);
  for (auto record = run.verdict.records.rbegin(); record != run.verdict.records.rend(); ++record) {
    choose(&*record);
  }

  Labels labels;
  for (const RecordVerdict* record : chosen) labels.push_back(record->label);
  Experiments experiments(run, labels);
  json::array explanations;
  for (const RecordVerdict* record : chosen) {
    const Explanation explanation = explain(experiments, *record);
    json::array causes;
    for (const Step& step : explanation.steps) {
      causes.push_back(json::object{{"step", summary.showing(step.entry)},
                                    {"time", to_millis(step.time)},
                                    {"who", text_json(step.who)},
                                    {"text", text_json(step.text)}});
    }
    explanations.push_back(json::object{{"label", label_json(record->label)},
                                        {"fate", text_json(explanation.conclusion)},
                                        {"steps", std::move(causes)}});
  }
  return explanations;
}

json::array choices_json(const std::vector<Choice>& choices) {
  json::array all;
  for (const Choice& choice : choices) {
    json::array labels;
    for (const std::string& label : choice.labels) labels.push_back(label_json(label));
    all.push_back(json::object{
        {"text", choice.text}, {"labels", std::move(labels)}, {"meaning", choice.meaning}});
  }
  return all;
}

}  // namespace

json::array overrides_json(const std::vector<Override>& overrides) {
  json::array texts;
  for (const Override& one : overrides) texts.push_back(text_json(overrides_text({one})));
  return texts;
}

LessonJson::LessonJson(const Script& script, std::size_t runs) : ballots_(script), runs_(runs) {
  json::array lines;
  for (const Line& line : script.lines) {
    // These would show the outcome too early.
    if (line.as<action::Expect>() != nullptr || line.as<action::Note>() != nullptr) continue;
    if (lines.size() == most_script_lines) break;
    lines.push_back(
        json::object{{"number", line.number}, {"text", text_json(shorten(line.text, 300))}});
  }
  lesson_ = {{"kind", "lesson"},
             {"name", text_json(script.name.substr(script.name.rfind('/') + 1))},
             {"title", text_json(script.title)},
             {"script", std::move(lines)},
             {"varied", json::array()},
             {"runs", json::array()},
             {"shown", 0},
             {"links", json::array()}};
}

RunSummary LessonJson::add(const std::string& name, const Recording& recording) {
  ballots_.add(recording);
  Steps steps = steps_json(recording, std::max<std::size_t>(most_steps / runs_, 60), shared_);
  json::object run{{"name", text_json(name)},
                   {"settings", ""},
                   {"sequences", steps.sequences_mattered},
                   {"more_messages", false},
                   {"verdict", verdict_json(recording.run, verdict_table(recording.run.verdict))}};
  for (const char* list : {"overrides", "explanations", "messages"}) run[list].emplace_array();
  run["steps"] = std::move(steps.steps);
  lesson_["runs"].as_array().push_back(std::move(run));
  return std::move(steps.summary);
}

RunSummary LessonJson::add(const std::string& name, const std::vector<Override>& overrides,
                           const Recording& recording) {
  const FrameRecorder frames(recording.run.script, most_frames / runs_);
  RunSummary summary = add(name, recording);
  json::object& run = lesson_["runs"].as_array().back().as_object();
  for (const RecordedFrame& frame : frames.kept) {
    run["messages"].as_array().push_back(message_json(frame, summary));
  }
  run["more_messages"] = frames.more;
  run["explanations"] =
      explanations_json(recording.run, verdict_table(recording.run.verdict), summary);

  const std::string settings = overrides_text(overrides);
  run["settings"] = text_json(settings == name ? "" : settings);
  run["overrides"] = overrides_json(overrides);
  for (const Override& one : overrides) lesson_["varied"].as_array().push_back(text_json(one.key));
  return summary;
}

// The choices depend on the answers of all the runs, so they are added last.
void LessonJson::add_choices() {
  std::map<std::int64_t, Ballot> ballots;
  std::size_t number = 0;
  for (json::value& run : lesson_["runs"].as_array()) {
    for (json::value& step : run.at("steps").as_array()) {
      json::value* ask = step.as_object().if_contains("ask");
      if (ask == nullptr) continue;
      const std::int64_t line = step.at("line").as_int64();
      if (!ballots.contains(line)) ballots[line] = ballots_.at(static_cast<int>(line));
      ask->as_object()["choices"] = choices_json(ballots[line].choices);
      ask->as_object()["right"] = ballots[line].right.at(number);
    }
    ++number;
  }
}

json::object LessonJson::finish() {
  add_choices();
  json::object sources;
  for (const auto& [path, content] : source_files()) {
    if (shared_.source_files.contains(std::string(path))) sources[path] = content;
  }
  lesson_["sources"] = std::move(sources);
  lesson_["parts"] = std::move(shared_.parts);
  return std::move(lesson_);
}

}  // namespace minikafka::page
