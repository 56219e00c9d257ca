#include "scenarios/views/pages/messages_json.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/fetch.h"
#include "common/protocol/frame.h"
#include "common/records/summary.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/views/pages/frame_summary.h"

namespace minikafka::page {
namespace {

struct RecordedFrame {
  std::size_t entry = 0;  // How many entries come before it, in a story without frames.
  Duration time{};
  FrameInfo info;
  std::string fate;
};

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

}  // namespace

Messages messages_json(const Script& script, std::size_t most, const RunSummary& summary) {
  const FrameRecorder frames(script, most);
  Messages messages{.more = frames.more};
  for (const RecordedFrame& frame : frames.kept) {
    messages.rows.push_back(message_json(frame, summary));
  }
  return messages;
}

}  // namespace minikafka::page
