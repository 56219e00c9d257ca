#include "scenarios/engine/faults/tap.h"

#include "common/protocol/metadata.h"

namespace minikafka {

Tap::Tap(Faults& faults, std::function<bool(NodeName& caller)> picks)
    : faults_(faults), picks_(std::move(picks)) {
  faults_.listener = this;
  listen<MetadataRequest>([this](const auto& call) {
    call.when_answered([this](const Result<MetadataResponse>& answer) {
      if (!answer) return;
      for (const MetadataResponse::Topic& topic : answer->topics) {
        if (topic.id == Uuid{} || topic.error != ErrorCode::none) continue;
        topic_names_[topic.id] = topic.name;
      }
    });
  });
}

Tap::ConnectionId Tap::opened(NodeName& caller) {
  if (caller.empty()) caller = "unnamed";
  if (!picks_(caller)) return 0;
  callers_[++newest_] = caller;
  return newest_;
}

void Tap::arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  before_frame();
  current = id;
  if (frame.direction == Direction::request) {
    Awaited awaited;
    for (const Listener& listener : listeners_[frame.api_key]) listener(id, frame, awaited);
    if (awaited.when_answered.empty() && awaited.when_told.empty()) return;
    awaited_[id][correlation_id] = std::move(awaited);
  } else if (awaited_[id].contains(correlation_id)) {
    for (const auto& then : awaited_[id][correlation_id].when_answered) then(&frame);  // (1)
  }
}

// (2)
void Tap::delivered(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  const auto awaited = awaited_[id].extract(correlation_id);
  if (!awaited) return;
  current = id;
  for (const auto& then : awaited.mapped().when_told) then(&frame);
}

void Tap::closed(ConnectionId id, bool finished) {
  callers_.erase(id);
  current = id;
  for (auto& [correlation_id, awaited] : awaited_[id]) {
    for (const auto& then : std::exchange(awaited.when_told, {})) then(nullptr);
  }
  if (finished) awaited_.erase(id);
}

}  // namespace minikafka
