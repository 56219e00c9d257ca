// What the proxy does with a frame. The node of these events is "network".
#pragma once

#include "common/events/event.h"
#include "common/protocol/frame.h"
#include "common/protocol/produce.h"
#include "scenarios/engine/faults/apis.h"

namespace minikafka {

// A frame between two nodes, which are named as in Event::node.
struct FrameInfo {
  std::string from;
  std::string to;
  std::int16_t api_key = 0;
  Version version = 0;
  Direction direction = Direction::request;
  Bytes frame;        // If traced.
  int caught_by = 0;  // The line of the script whose fault caught it last.

  // The values of the records that a Produce request carries. None for any other frame.
  [[nodiscard]] std::vector<Bytes> records() const {
    if (api_key != ProduceRequest::api.key || direction != Direction::request) return {};
    Bytes batches;
    for (const auto& topic :
         parse_request<ProduceRequest>(frame, version).value_or(ProduceRequest{}).topics) {
      for (const auto& partition : topic.partitions) batches += partition.records.bytes;
    }
    return record_values(batches);
  }

  // "the produce request with A from p to broker 1"
  [[nodiscard]] std::string text() const {
    const Api* api = find_api(api_key);
    const std::string carried = name_values(records());
    return fmt::format("the {} {}{} from {} to {}",
                       api != nullptr ? std::string(api->name) : fmt::format("API {}", api_key),
                       direction == Direction::request ? "request" : "response",
                       carried.empty() ? "" : " with " + carried, node_title(from), node_title(to));
  }
};

// Every frame that passes the proxy, for those who asked to see the wire.
struct FramePassed {
  static constexpr auto importance = Importance::routine;
  FrameInfo frame;

  std::string sentence(const Wording&) const { return "carries " + frame.text(); }
  std::vector<Bytes> records() const { return frame.records(); }
};

struct FrameDropped {
  static constexpr auto about = Subject::fault;
  FrameInfo frame;

  int script_line() const { return frame.caught_by; }
  std::string sentence(const Wording&) const {
    return fmt::format("loses {}, and their connection breaks", frame.text());
  }
  std::vector<Bytes> records() const { return frame.records(); }
};

struct FrameHeld {
  static constexpr auto about = Subject::fault;
  FrameInfo frame;

  int script_line() const { return frame.caught_by; }
  std::string sentence(const Wording&) const { return "holds " + frame.text(); }
  std::vector<Bytes> records() const { return frame.records(); }
};

struct FrameReleased {
  static constexpr auto about = Subject::fault;
  FrameInfo frame;

  int script_line() const { return frame.caught_by; }
  std::string sentence(const Wording&) const { return "releases " + frame.text(); }
  std::vector<Bytes> records() const { return frame.records(); }
};

struct FrameRejected {
  static constexpr auto about = Subject::fault;
  FrameInfo frame;
  ErrorCode error = ErrorCode::none;

  int script_line() const { return frame.caught_by; }
  std::string sentence(const Wording&) const {
    return fmt::format("rejects {}: {}", frame.text(), error);
  }
  std::vector<Bytes> records() const { return frame.records(); }
};

struct FaultCancelled {
  static constexpr auto about = Subject::fault;
  std::string line;

  std::string sentence(const Wording&) const { return "ends the fault \"" + line + '"'; }
};

}  // namespace minikafka
