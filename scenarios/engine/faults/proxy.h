// proxy.h: how can a script break a network, in the same way on every stage?
//
// Every address that a node advertises belongs to this proxy. Each connection through it is a Link,
// which reads whole frames, and asks the Faults about each one:
//
//   sender --> is the link cut? --> wait for the delay --> hold, drop or reject it? --> receiver
//                    (1)                    (2)                       (3)
//
// Invariant: the faults respect what TCP promises. A frame is never lost from the middle of a
//            stream while later ones arrive: once one is lost, so is the connection. A frame that
//            waits holds up all that are behind it.
// Lessons:   lost-ack, and every other that cuts, delays, drops, holds or rejects.
#pragma once

#include "common/runtime/runtime.h"
#include "scenarios/engine/faults/tap.h"

namespace minikafka {

class Link;

class Proxy {
 public:
  // Callers reach it on the runtime's network, and it reaches the nodes on `inner`.
  Proxy(Runtime runtime, Network& inner, Faults& faults);
  ~Proxy();

  // Returns the address that the node must advertise.
  Address expose(const NodeName& node, const Address& address);
  // Where the node really listens. Callers of a node without a route are hung up on.
  void route(const NodeName& node, const std::optional<Address>& address) {
    routes_[node] = address;
  }
  // Hangs up on the oldest of a caller's connections that wait for nothing.
  void close_idle(const NodeName& caller);

 private:
  Runtime runtime_;
  Network& inner_;
  Faults& faults_;
  std::map<NodeName, std::optional<Address>> routes_;
  std::map<std::uint64_t, std::unique_ptr<Link>> links_;
  std::uint64_t next_link_ = 0;
  std::vector<std::unique_ptr<Listener>> listeners_;
};

}  // namespace minikafka
