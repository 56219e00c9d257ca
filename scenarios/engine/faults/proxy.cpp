#include "scenarios/engine/faults/proxy.h"

namespace minikafka {

Proxy::Proxy(Runtime runtime, Network& inner, Faults& faults)
    : runtime_(runtime), inner_(inner), faults_(faults) {
  faults_.on_change_ = [this] {
    for (const auto& [id, link] : links_) link->on_faults_changed();
  };
}

Proxy::~Proxy() { faults_.on_change_ = nullptr; }

Address Proxy::expose(const NodeName& node, const Address& address) {
  listeners_.push_back(runtime_.network.listen(
      address,
      [this, node](std::unique_ptr<Connection> caller) { accept(node, std::move(caller)); }));
  return listeners_.back()->address();
}

void Proxy::route(const NodeName& node, std::optional<Address> address) {
  routes_[node] = std::move(address);
}

void Proxy::accept(const NodeName& node, std::unique_ptr<Connection> caller) {
  const std::optional<Address>& address = routes_[node];
  if (!address) return;
  const std::uint64_t id = next_link_++;
  links_[id] = std::make_unique<Link>(runtime_, faults_, node, std::move(caller),
                                      inner_.connect(*address), [this, id] { links_.erase(id); });
}

}  // namespace minikafka
