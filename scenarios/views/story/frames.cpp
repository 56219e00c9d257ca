// The frames of one run that are worth a row in a sequence diagram. Followers and clients ask the
#include "scenarios/views/story/recording.h"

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
  const bool request = frame.is_request();
  if (api == nullptr || frame.from == runner_name || frame.to == runner_name) return false;
  constexpr std::array routine{"api-versions", "broker-heartbeat", "fetch-metadata", "heartbeat",
                               "consumer-group-heartbeat"};
  if (contains(routine, api->name)) return false;
  const auto is_new = [&](const NodeName& sender, const Bytes& said) {
    return std::exchange(last_said_[{sender, frame.to}], said) != said && !said.empty();
  };
  if (api->name == "fetch") {
    return request ? is_new(frame.from, wanted_offsets(frame)) : brings_something(frame);
  }
  if (api->name != "metadata") return true;
  // Only an answer that differs from the last one, whoever gave it.
  return !request && is_new("", Bytes(response_body(frame.frame, *api, frame.version).rest()));
}

void Frames::hear(const Entry& entry, std::size_t place) {
  const auto keep = [&](const FrameInfo& frame, const std::string& fate) {
    more = kept.size() == most_kept;
    if (!more) kept.push_back({place, entry.time, frame, fate});
  };
  const auto* passed = entry.as<Event>()->as<FramePassed>();
  const auto* caught = entry.as<Event>()->as<FrameCaught>();
  if (passed != nullptr && is_worth_showing(passed->frame) && !entry.during_setup) {
    keep(passed->frame, "passed");
  }
  if (caught != nullptr && caught->fate != FrameCaught::released) {
    keep(caught->frame, caught->fate_word());
  }
}

}  // namespace minikafka
