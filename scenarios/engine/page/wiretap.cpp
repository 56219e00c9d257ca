#include "scenarios/engine/page/wiretap.h"

#include "common/protocol/fetch.h"
#include "common/protocol/frame.h"
#include "scenarios/engine/runner/runner.h"

namespace minikafka::page {
namespace {

class Wiretap final : public StoryListener {
 public:
  Wiretap(const Script& script, std::size_t most)
      : most_(most), stage_(make_simulated_stage(script.seed, &story_)) {
    stage_->faults().show_wire = true;
    (void)run_script(script, *stage_, story_);
  }

  void hear(const Entry& entry) override {
    const Event* event = entry.as<Event>();
    if (const auto* passed = event != nullptr ? event->as<FramePassed>() : nullptr) {
      if (is_news(passed->frame) && !entry.during_setup) keep(entry, passed->frame, "passed");
      return;
    }
    ++heard_;
    if (event == nullptr) return;
    if (const auto* dropped = event->as<FrameDropped>()) keep(entry, dropped->frame, "lost");
    if (const auto* held = event->as<FrameHeld>()) keep(entry, held->frame, "held");
    if (const auto* rejected = event->as<FrameRejected>()) keep(entry, rejected->frame, "refused");
  }

  Frames frames;

 private:
  void keep(const Entry& entry, const FrameInfo& frame, std::string fate) {
    frames.more = frames.kept.size() == most_;
    stage_->faults().show_wire = !frames.more;
    if (!frames.more) frames.kept.push_back({heard_, entry.time, frame, std::move(fate)});
  }

  bool is_news(const FrameInfo& frame) {
    const Api* api = find_api(frame.api_key);
    const bool request = frame.direction == Direction::request;
    if (api == nullptr || frame.from == runner_name || frame.to == runner_name) return false;
    for (const std::string_view chore :
         {"api-versions", "broker-heartbeat", "fetch-metadata", "heartbeat"}) {
      if (api->name == chore) return false;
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
  std::size_t heard_ = 0;
  std::map<std::pair<NodeName, NodeName>, Bytes> last_said_;
  Story story_{Story::Detail::everything, this};
  std::unique_ptr<Stage> stage_;
};

}  // namespace

Frames wiretap(const Script& script, std::size_t most) { return Wiretap(script, most).frames; }

}  // namespace minikafka::page
