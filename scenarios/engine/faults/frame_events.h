// What the proxy does with a frame. The node of these events is "network".
#pragma once

#include "common/events/event.h"
#include "common/events/noted.h"
#include "common/protocol/frame.h"
#include "common/protocol/produce.h"
#include "common/records/batch.h"
#include "scenarios/engine/faults/apis.h"

namespace minikafka {

// Shows `visit` the partition and the batch of each part of the request that has a whole one.
void for_each_batch(const ProduceRequest& request, const auto& visit) {
  for (const auto& topic : request.topics) {
    for (const auto& partition : topic.partitions) {
      BytesView bytes = partition.records.bytes;
      if (const auto batch = take_batch(bytes)) {
        visit(TopicPartition{topic.name, partition.index}, *batch);
      }
    }
  }
}

// A frame between two nodes, which are named as in Event::node.
struct FrameInfo {
  std::string from;
  std::string to;
  std::int16_t api_key = 0;
  Version version = 0;
  Direction direction = Direction::request;
  Bytes frame;        // If traced.
  int caught_by = 0;  // The line of the script whose fault caught it last.

  // Empty for any frame but a Produce request.
  [[nodiscard]] ProduceRequest produce() const {
    if (api_key != ProduceRequest::api.key || direction != Direction::request) return {};
    return parse_request<ProduceRequest>(frame, version).value_or(ProduceRequest{});
  }
  // The values of the records that it carries.
  [[nodiscard]] std::vector<Bytes> records() const {
    std::vector<Bytes> values;
    for_each_batch(produce(), [&](const TopicPartition&, Batch batch) {
      add_all(values, record_values(batch.bytes()));
    });
    return values;
  }
  [[nodiscard]] Field fields() const { return describe_frame(frame, direction, api_key, version); }
  [[nodiscard]] std::string api_name() const {
    const Api* api = find_api(api_key);
    return api != nullptr ? std::string(api->name) : fmt::format("API {}", api_key);
  }
  [[nodiscard]] bool is_request() const { return direction == Direction::request; }
  // "produce request"
  [[nodiscard]] std::string kind() const {
    return api_name() + (is_request() ? " request" : " response");
  }

  // "the produce request with A from p to broker 1"
  [[nodiscard]] std::string text() const {
    const std::string carried = name_values(records());
    return fmt::format("the {}{} from {} to {}", kind(), carried.empty() ? "" : " with " + carried,
                       node_title(from), node_title(to));
  }
};

// Every frame that passes the proxy, for those who asked to see the wire.
struct FramePassed {
  static constexpr auto importance = Importance::routine;
  FrameInfo frame;

  std::string sentence(const Wording&) const { return "carries " + frame.text(); }
  std::vector<Bytes> records() const { return frame.records(); }
};

// What a fault does to a frame.
struct FrameCaught {
  enum Fate : std::uint8_t { lost, held, released, refused };

  static constexpr auto about = Subject::fault;
  Fate fate = lost;
  FrameInfo frame;
  ErrorCode error = ErrorCode::none;

  std::string fate_word() const {
    return std::array{"lost", "held", "message", "refused"}.at(fate);
  }
  int script_line() const { return frame.caught_by; }
  std::string sentence(const Wording&) const {
    if (fate == lost) return fmt::format("loses {}, and their connection breaks", frame.text());
    if (fate == refused) return fmt::format("rejects {}: {}", frame.text(), error);
    return (fate == held ? "holds " : "releases ") + frame.text();
  }
  std::vector<Bytes> records() const { return frame.records(); }
};

}  // namespace minikafka
