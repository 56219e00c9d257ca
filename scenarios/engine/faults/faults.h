// The network faults that are in force. One set of rules serves every stage: the proxy before each
// listener consults it about every frame.
#pragma once

#include <map>
#include <set>

#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {

// "controller", a broker's number, or a client's id.
using NodeName = std::string;
inline const NodeName controller_name = "controller";

[[nodiscard]] inline NodeName node_name(BrokerId broker) { return std::to_string(broker.value); }
// None if the name is not a broker's.
[[nodiscard]] BrokerId broker_named(std::string_view name);
[[nodiscard]] inline bool is_server(const NodeName& node) {
  return node == controller_name || broker_named(node).known();
}
// Who opened a connection, going by the client id of its requests.
[[nodiscard]] NodeName sender_named(std::string_view client_id);

enum class NodeState : std::uint8_t { down, running, paused };
[[nodiscard]] inline std::string state_word(NodeState state) {
  return std::array{"down", "running", "paused"}.at(static_cast<std::size_t>(state));
}

// A `drop`, `hold` or `reject` that waits for a frame.
struct MessageFault {
  enum class Action : std::uint8_t { drop, hold, reject };

  Action action = Action::drop;
  std::int16_t api_key = 0;
  Direction direction = Direction::request;
  NodeName from;  // The frame's sender and receiver. Empty matches any.
  NodeName to;
  std::int64_t count = 1;  // Frames that it has yet to catch.
  ErrorCode error = ErrorCode::none;
  std::string text;  // The line that armed it, and its number, for reports.
  int line = 0;
};

// A cut, an isolation or a delay that is in force.
struct LinkFault {
  std::string_view command;  // "cut", "isolate" or "delay".
  NodeName from;
  NodeName to;  // Empty for an isolation.
  Duration latency{};

  // The line of a script that would make it.
  [[nodiscard]] std::string text() const;
};

// Whether the proxy can make up an answer to this API's requests.
[[nodiscard]] bool can_reject(std::int16_t api_key);
// The frame that answers a request with this error. Empty if the request cannot be understood.
[[nodiscard]] Bytes rejection(const FrameInfo& request, ErrorCode error);
// An answer to ApiVersions, with no version that is newer than those which we can read.
[[nodiscard]] Bytes with_readable_versions(BytesView answer, Version version,
                                           std::int32_t correlation_id);
// False only for a write with acks=0.
[[nodiscard]] bool expects_response(const FrameInfo& request);

class Tap;

class Faults {
 public:
  void cut(const NodeName& a, const NodeName& b) { add({"cut", std::min(a, b), std::max(a, b)}); }
  void isolate(const NodeName& node) { add({"isolate", node}); }
  void delay(const NodeName& from, const NodeName& to, Duration by) {
    add({"delay", from, to, by});
  }
  // Ends all cuts, isolations and delays.
  void heal();

  void arm(MessageFault fault) { armed_.push_back(std::move(fault)); }
  // Lets held frames go: those of one API, or all.
  void release(std::optional<std::int16_t> api_key);
  // A held response dies with its sender. The proxy would find that out by itself, but perhaps not
  // before the next line released it.
  void lose_held_responses(const NodeName& sender) {
    for (auto& [hold_id, held] : held_) held.sender_died |= held.responder == sender;
  }
  // Takes away the holds that have caught nothing, and returns them.
  std::vector<MessageFault> disarm_holds();
  // Ends one fault: a link's, or one that is armed, by its text.
  void cancel(const std::string& text);

  // The first armed fault that matches, which uses up one of its count.
  std::optional<MessageFault> catch_frame(const FrameInfo& frame, bool may_hold);

  // The faults that have yet to catch all their frames.
  [[nodiscard]] const std::vector<MessageFault>& armed() const { return armed_; }
  // The lines whose faults have caught a frame.
  [[nodiscard]] const std::set<int>& fired_lines() const { return fired_lines_; }
  [[nodiscard]] bool holds_frame(std::optional<std::int16_t> api_key) const;
  [[nodiscard]] bool is_cut(const NodeName& a, const NodeName& b) const;
  [[nodiscard]] Duration latency(const NodeName& from, const NodeName& to) const;
  // Those that reached a proxy, whatever became of them there.
  [[nodiscard]] std::int64_t requests_sent(const NodeName& from, std::int16_t api_key) const {
    return value_in(requests_, {from, api_key});
  }
  [[nodiscard]] const std::vector<LinkFault>& links() const { return links_; }

  std::set<NodeName> full_disks;  // The stage makes them so.
  // Whether each frame is emitted as a FramePassed.
  bool show_wire = false;
  Tap* listener = nullptr;
  // If set, it may change each response, before any fault or listener sees that.
  std::function<void(FrameInfo& response)> rewrite;

 private:
  friend class Link;
  friend class Proxy;

  struct Held {
    std::int16_t api_key = 0;
    NodeName responder;  // Empty for a request.
    bool sender_died = false;

    [[nodiscard]] bool may_go(std::optional<std::int16_t> api) const {
      return !sender_died && (!api || api == api_key);
    }
  };

  void count_request(const NodeName& from, std::int16_t api_key);
  void add(const LinkFault& link);

  std::vector<LinkFault> links_;
  std::vector<MessageFault> armed_;
  std::set<int> fired_lines_;
  std::map<std::uint64_t, Held> held_;  // By the id of the hold.
  std::uint64_t next_hold_id_ = 1;
  std::map<std::pair<NodeName, std::int16_t>, std::int64_t> requests_;
  std::function<void()> on_change_ = [] {};
};

}  // namespace minikafka
