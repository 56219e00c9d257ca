#include "broker/broker.h"

#include "broker/api/handlers.h"
#include "broker/coordinators/coordinators.h"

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
    : context_(runtime, disk, NodeConfig(settings)),
      identity_(disk, "broker " + settings.text("node.id")),
      server_(runtime, context_.config.listener, settings.integer("max.connections")),
      mark_(disk),
      replicas_(context_, mark_.found()),
      producer_ids_(context_),
      coordinators_(std::make_unique<Coordinators>(context_, replicas_)),
      membership_(context_, identity_, replicas_, advertised_address(settings, server_.address()),
                  mark_.epoch(), [this] { on_metadata(); }),
      failure_timer_(runtime.clock) {
  add_handlers(server_, *this);
}

Broker::~Broker() = default;

void Broker::on_metadata() {
  mark_.remove();  // Not sooner, so that a start that is refused changes nothing.
  replicas_.on_metadata();
  coordinators_->on_metadata();
  serving_ = true;
  server_.open();
}

void Broker::shut_down(Task on_stopped) { membership_.leave(std::move(on_stopped)); }

void Broker::close() {
  if (!context_.epoch.known()) return;  // To the controller it is still its earlier self.
  replicas_.close();
  mark_.leave(context_.epoch);
}

void Broker::fail(const DiskError& error) {
  if (!failure_timer_.waiting()) failure_timer_.start(0us, [error] { throw DiskError(error); });
}

std::unique_ptr<Node> make_broker(Runtime runtime, Disk& disk, const Settings& settings) {
  return std::make_unique<Broker>(runtime, disk, settings);
}

}  // namespace minikafka
