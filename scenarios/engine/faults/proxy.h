// The proxy that stands before every node's listener, on every stage. Each connection through it is
// a Link, which is where faults happen.
#pragma once

#include "scenarios/engine/faults/link.h"

namespace minikafka {

class Proxy {
 public:
  // Callers reach it on the runtime's network, and it reaches the nodes on `inner`.
  Proxy(Runtime runtime, Network& inner, Faults& faults);
  ~Proxy();

  // Returns the address that the node must advertise.
  Address expose(const NodeName& node, const Address& address);
  // Where the node really listens. Callers of a node without a route are hung up on.
  void route(const NodeName& node, std::optional<Address> address);

 private:
  void accept(const NodeName& node, std::unique_ptr<Connection> caller);

  Runtime runtime_;
  Network& inner_;
  Faults& faults_;
  std::map<NodeName, std::optional<Address>> routes_;
  std::map<std::uint64_t, std::unique_ptr<Link>> links_;
  std::uint64_t next_link_ = 0;
  std::vector<std::unique_ptr<Listener>> listeners_;
};

}  // namespace minikafka
