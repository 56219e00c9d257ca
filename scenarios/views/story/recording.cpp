#include "scenarios/views/story/recording.h"

#include "broker/controller/controller_events.h"
#include "scenarios/engine/runner/runner.h"

namespace minikafka {
namespace {

// Which frames a sequence diagram shows, and the few words that fit on the arrow of each.

// The texts of all the fields with this name, outside the internal topics.
Texts texts_named(std::string_view name, const Field& field) {
  if (field.name == name) return {field.text};
  Texts texts;
  for (const Field& member : field.members) {
    if (member.name == "name" && member.text.starts_with("\"__")) return {};
    add_all(texts, texts_named(name, member));
  }
  return texts;
}

using LastSaid = std::map<std::pair<NodeName, NodeName>, Bytes>;  // By sender and receiver.

bool is_worth_showing(const FrameInfo& frame, LastSaid& last_said) {
  const Api* api = find_api(frame.api_key);
  const bool request = frame.is_request();
  if (api == nullptr || frame.from == runner_name || frame.to == runner_name) return false;
  constexpr std::array routine{"api-versions", "broker-heartbeat", "fetch-metadata", "heartbeat",
                               "consumer-group-heartbeat"};
  if (contains(routine, api->name)) return false;
  const auto is_new = [&](const NodeName& sender, const Bytes& said) {
    return std::exchange(last_said[{sender, frame.to}], said) != said && !said.empty();
  };
  if (api->name == "fetch") {
    const Field fields = frame.fields();
    if (request) return is_new(frame.from, join(texts_named("fetch_offset", fields), " "));
    return !texts_named("batch", fields).empty() || !texts_named("diverging_epoch", fields).empty();
  }
  if (api->name != "metadata") return true;
  // Only an answer that differs from the last one, whoever gave it.
  return !request && is_new("", Bytes(response_body(frame.frame, *api, frame.version).rest()));
}

Recording play(const Script& script, const std::set<std::size_t>& totals,
               std::set<std::size_t>& missed) {
  Recorder recorder(script, totals);
  Story story(Story::Detail::everything, &recorder);
  const std::unique_ptr<Stage> stage = make_simulated_stage(script.seed, &story);
  Frames frames;
  LastSaid last_said;
  stage->faults().show_wire = true;
  story.on_frame = [&](const Entry& entry, std::size_t place) {
    const auto* passed = entry.as<Event>()->as<FramePassed>();
    const auto* caught = entry.as<Event>()->as<FrameCaught>();
    if (passed != nullptr && is_worth_showing(passed->frame, last_said) && !entry.during_setup) {
      frames.keep({place, entry.time, passed->frame, "passed"});
    } else if (caught != nullptr && caught->fate != FrameCaught::released) {
      frames.keep({place, entry.time, caught->frame, caught->fate_word()});
    }
    stage->faults().show_wire = !frames.more;
  };
  Recording recording = recorder.finish(run_script(script, *stage, story), &missed);
  recording.frames = std::move(frames);
  return recording;
}

}  // namespace

std::string frame_summary(const FrameInfo& frame, const Field& fields) {
  const auto listed = [&](std::string_view name) { return join(texts_named(name, fields), ", "); };
  const auto bare = [](const std::string& list) { return list.substr(1, list.size() - 2); };
  const std::string api = frame.api_name();
  const std::string records = join(transformed(texts_named("values", fields), bare), ", ");
  if (frame.is_request()) {
    return api == "fetch" ? "fetch offset " + listed("fetch_offset") : api + " " + records;
  }
  for (const std::string& error : texts_named("error", fields)) {
    if (error != error_name(ErrorCode::none)) return error;
  }
  if (!texts_named("diverging_epoch", fields).empty()) return "our logs differ";
  if (api == "produce") return "ok, offset " + listed("base_offset");
  if (api == "metadata") return "metadata: leader " + replace_all(listed("leader"), "-1", "none");
  return records.empty() ? api + ": ok" : records;
}

void Recorder::hear(const Entry& entry) {
  const Event* event = entry.as<Event>();
  if (event == nullptr) {
    look();
    line_acts_ = true;
  }
  watcher_->hear(entry);
  const std::size_t place = entries_++;
  const StepBuilder::Use use = builder_.hear(entry);
  const bool is_counted =
      use == StepBuilder::Use::counted && (!totals_ || totals_->contains(place));
  if (use == StepBuilder::Use::told || is_counted) {
    due_.push_back(place);
    open_at_ = entry.time;
  } else if (event == nullptr || !event->is<IsrChanged>() || open_at_ != entry.time) {
    open_at_.reset();
  } else if (due_.empty()) {
    // A change of the ISR that has no step of its own belongs to the decision that caused it.
    due_.push_back(moments_.rbegin()->first);
  }
  if (!line_acts_) look();
}

Recording Recorder::finish(Run run, std::set<std::size_t>* missed) {
  Recording recording{std::move(run), {}, std::move(ending_)};
  for (Step& step : builder_.take_all()) {
    if (missed != nullptr && !moments_.contains(step.entry)) missed->insert(step.entry);
    Moment& moment = moments_[step.entry];
    recording.steps.push_back({std::move(step), std::move(moment)});
  }
  return recording;
}

// A script is played once, unless it has totals. Where those end is known only afterwards, and a
// seed gives the same run twice.
Recording record_steps(const Script& script) {
  std::set<std::size_t> totals;
  Recording recording = play(script, {}, totals);
  return totals.empty() ? std::move(recording) : play(script, std::set(totals), totals);
}

}  // namespace minikafka
