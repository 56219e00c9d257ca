#include "broker/broker.h"

namespace minikafka {
namespace {

Address advertised_address(const Settings& settings, const Address& listening) {
  const bool given = !settings.text("advertised.listeners").empty();
  const Address address = given ? only_address(settings, "advertised.listeners") : listening;
  if (address.host.empty() || address.host == "0.0.0.0" || address.host == "::") {
    throw InputError(
        "this broker listens on every interface, so advertised.listeners must name the address "
        "that others should use");
  }
  return address;
}

}  // namespace

Broker::Broker(Runtime runtime, Disk& disk, const Settings& settings)
    : identity_(disk, "broker " + settings.text("node.id")),
      server_(runtime, NodeConfig(settings).listener, settings.integer("max.connections")),
      mark_(disk),
      parts_(runtime, disk, settings, mark_.epoch()),
      membership_(parts_, identity_, parts_.replicas,
                  advertised_address(settings, server_.address()), mark_.epoch(),
                  [this] { on_metadata(); }) {
  route_produce_requests(server_, parts_);
  route_fetch_requests(server_, parts_);
  route_delete_records(server_, parts_);
  route_topic_requests(server_, parts_);
  route_group_requests(server_, parts_);
  route_consumer_group_requests(server_, parts_);
  route_group_offset_requests(server_, parts_);
  route_transaction_requests(server_, parts_);
  route_marker_requests(server_, parts_);
}

void Broker::on_metadata() {
  mark_.remove();  // Not sooner, so that a start that is refused changes nothing.
  parts_.replicas.on_metadata();
  parts_.coordinators.on_metadata();
  serving_ = true;
  server_.announce(parts_.metadata.transaction_version);
  server_.open();
}

// The mark comes last. A crash before it leaves a broker that is not trusted, which is safe.
void Broker::close() {
  if (!parts_.epoch.known()) return;  // It never registered, and has changed nothing.
  parts_.replicas.close();
  mark_.leave(parts_.epoch);
}

std::unique_ptr<Node> make_broker(Runtime runtime, Disk& disk, const Settings& settings) {
  return std::make_unique<Broker>(runtime, disk, settings);
}

}  // namespace minikafka
