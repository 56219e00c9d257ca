#include "scenarios/engine/stages/hosted_stage.h"

#include "broker/broker.h"
#include "broker/node.h"

namespace minikafka {

Stage::State HostedStage::state(const NodeName& node) const {
  const auto found = residents_.find(node);
  if (found == residents_.end() || !found->second.node) return State::down;
  return found->second.host->paused() ? State::paused : State::running;
}

std::string HostedStage::failure(const NodeName& node) const {
  const auto found = residents_.find(node);
  return found == residents_.end() ? "" : found->second.failure;
}

void HostedStage::start(const NodeName& node) {
  Resident& resident = residents_[node];
  if (resident.node) return;
  resident.failure.clear();
  resident.host = make_host(node);
  resident.host->on_failure = [&resident](const std::runtime_error& failure) {
    resident.failure = failure.what();
    resident.host->runtime().events.emit(NodeFailed{failure.what()});
    resident.node.reset();
  };
  const Address listener{node_folder(node), 9092};
  const Settings settings(Scope::broker, node_settings(node, listener));
  const auto make = node == controller_name ? make_controller : make_broker;
  try {
    lock_folder(node);
    resident.node = make(resident.host->runtime(), node_disk(node), settings);
    proxy().route(node, listener);
  } catch (const std::runtime_error& failure) {
    resident.host->on_failure(failure);
  }
}

void HostedStage::stop(const NodeName& node) {
  if (state(node) == State::down) return;
  Resident& resident = residents_.at(node);
  // Like a signal, the request waits while the node is paused.
  resident.host->runtime().clock.schedule(0us, [&resident] {
    if (!resident.node) return;
    resident.node->shut_down([&resident] {
      resident.node->close();
      resident.node.reset();
    });
  });
}

void HostedStage::crash(const NodeName& node) {
  if (state(node) != State::down) residents_.at(node).node.reset();
}

void HostedStage::pause(const NodeName& node) {
  if (state(node) != State::down) residents_.at(node).host->pause();
}

void HostedStage::resume(const NodeName& node) {
  if (state(node) != State::down) residents_.at(node).host->resume();
}

std::optional<BrokerBelief> HostedStage::ask(BrokerId id, const TopicPartition& partition) {
  if (state(node_name(id)) != State::running) return std::nullopt;
  auto& broker = dynamic_cast<Broker&>(*residents_.at(node_name(id)).node);
  const PartitionState* known = broker.context().metadata.partition(partition);
  if (!broker.serving() || known == nullptr) return std::nullopt;
  BrokerBelief belief{known->leader, known->leader_epoch, known->isr};
  if (const Result<Replica*> leader = broker.replicas().find_leader(partition)) {
    belief.high_watermark = (*leader)->high_watermark();
    belief.last_stable_offset = (*leader)->last_stable_offset();
  }
  return belief;
}

}  // namespace minikafka
