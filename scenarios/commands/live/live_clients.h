// live_clients.h: which of other people's programs are connected to a live cluster?
//
// A program has many connections, and many programs may have one client id. No request says which
// connections belong together, so they are put together by these rules:
//
//   1. One program has one client id, and at most one producer id or member id.
//   2. It writes to each broker on one connection, and reads from each on one.
//   3. A fetch is that of the member who was given its partition, if there is one.
//   4. As few programs are assumed as these rules allow.
//
// So two programs look like one if they have neither id, and use different brokers.
#pragma once

#include "scenarios/engine/ledger/wire_sends.h"
#include "scenarios/views/pages/scene.h"

namespace minikafka::page {

// Enough of a member id to tell it from the others of its group: "…3f2a".
[[nodiscard]] inline std::string member_mark(std::string_view member_id) {
  return "…" + std::string(member_id.substr(std::max<std::size_t>(member_id.size(), 4) - 4));
}

// What a connection is used for. One may have several uses.
struct ConnectionUse {
  std::string kind;      // "producer" or "consumer".
  std::string identity;  // A producer id or a member id, if the requests have one.
  NodeName broker;       // Empty for a member's heartbeats, which go to its coordinator.
  std::set<TopicPartition> partitions;
  Terms terms;
  Time stale_at;
};

class LiveClients {
 public:
  LiveClients(Clock& clock, Tap& tap);

  // One for each program.
  [[nodiscard]] std::vector<Card> cards();

 private:
  struct Caller {
    std::map<std::int16_t, ConnectionUse> uses;  // By API.
    std::vector<TopicPartition> assigned;
  };

  template <class Request>
  void listen(std::int16_t use);
  void forget_closed_connections();

  Clock& clock_;
  Tap& tap_;
  std::map<Tap::ConnectionId, Caller> callers_;
};

}  // namespace minikafka::page
