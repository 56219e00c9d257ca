#include "scenarios/views/story/frames.h"

#include "common/protocol/fetch.h"

namespace minikafka {
namespace {

Bytes wanted_offsets(const FrameInfo& frame) {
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

bool brings_something(const FrameInfo& frame) {
  const auto fetched = parse_response<FetchRequest>(frame.frame, frame.version);
  for (const auto& topic : fetched.value_or(FetchResponse{}).topics) {
    if (topic.name.starts_with("__")) continue;
    for (const auto& partition : topic.partitions) {
      if (!partition.records.bytes.empty() || partition.diverging_epoch) return true;
    }
  }
  return false;
}

}  // namespace

bool Frames::is_worth_showing(const FrameInfo& frame) {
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

void Frames::hear(const Entry& entry, std::size_t place) {
  const auto keep = [&](const auto* event, const char* fate) {
    if (event == nullptr) return;
    more = kept.size() == most_kept;
    if (!more) kept.push_back({place, entry.time, event->frame, fate});
  };
  const Event& event = *entry.as<Event>();
  const auto* passed = event.as<FramePassed>();
  if (passed != nullptr && is_worth_showing(passed->frame) && !entry.during_setup) {
    keep(passed, "passed");
  }
  keep(event.as<FrameDropped>(), "lost");
  keep(event.as<FrameHeld>(), "held");
  keep(event.as<FrameRejected>(), "refused");
}

}  // namespace minikafka
