// What all stages share: the faults, the proxy that applies them, and the nodes' addresses.
#pragma once

#include "scenarios/engine/faults/proxy.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {

// The folder of a node's data, within a cluster's: "controller", "broker-1".
[[nodiscard]] std::string node_folder(const NodeName& node);

class ProxiedStage : public Stage {
 public:
  void launch(int brokers, const KeyValues& settings) override;
  [[nodiscard]] std::vector<Address> bootstrap_servers() const override;
  [[nodiscard]] Faults& faults() override { return faults_; }
  [[nodiscard]] std::unique_ptr<Host> make_host(const NodeName& client) override;
  [[nodiscard]] Address expose(const NodeName& service) override;
  void route(const NodeName& service, std::optional<Address> listener) override {
    proxy_.route(service, std::move(listener));
  }
  [[nodiscard]] Clock& clock() override { return clock_; }
  [[nodiscard]] const ClusterMetadata& decisions() override;
  [[nodiscard]] const Disk& disk(BrokerId broker) override { return node_disk(node_name(broker)); }

 protected:
  // Broker N is reached at the port of `first_broker` plus N - 1; with port 0, at any free one.
  // The nodes really listen on `inner`.
  ProxiedStage(Clock& clock, Network& outer, Network& inner, Address first_broker,
               std::uint64_t seed, EventSink* sink);

  [[nodiscard]] virtual Disk& node_disk(const NodeName& node) = 0;

  // The script's settings, and those that tell a node who and where it is.
  [[nodiscard]] KeyValues node_settings(const NodeName& node, const Address& listener) const;
  [[nodiscard]] const Address& advertised(const NodeName& node) const {
    return advertised_.at(node);
  }
  [[nodiscard]] int broker_count() const { return static_cast<int>(advertised_.size()) - 1; }
  [[nodiscard]] Proxy& proxy() { return proxy_; }
  [[nodiscard]] EventSink* sink() const { return sink_; }
  // The whole batches that the controller has added to its log since the last call.
  [[nodiscard]] Bytes new_controller_batches();
  // Has the script's clients report every record, even to a sink that spares itself the routine of
  // the brokers. A live cluster cannot narrate all its traffic, but must show what `send` did.
  void trace_clients();

 private:
  class Tracer;

  Clock& clock_;
  Network& outer_;
  Network& inner_;
  Address first_broker_;
  Random random_;
  EventSink* sink_;
  std::unique_ptr<EventSink> client_sink_;
  Events events_;
  Faults faults_;
  Proxy proxy_;
  KeyValues settings_;
  std::map<NodeName, Address> advertised_;
  std::map<NodeName, Address> services_;
  ClusterMetadata decisions_;
  std::int64_t controller_log_position_ = 0;
};

}  // namespace minikafka
