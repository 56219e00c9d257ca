#include "scenarios/engine/runner/rest.h"

#include "common/base/format.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

using Unrest = std::optional<std::string>;

Unrest registrations(Observer& observer) {
  for (const auto& [id, broker] : observer.stage().decisions().brokers) {
    const bool running = observer.is_running(node_name(id));
    if (running && !broker.active()) return fmt::format("broker {} is still fenced", id);
    if (!running && !broker.fenced) return fmt::format("broker {} is not fenced yet", id);
  }
  return {};
}

// A broker that has just restarted looks unfenced until its old session ends, but it does not serve.
Unrest beliefs(Observer& observer, const TopicPartition& name, const PartitionState& state) {
  for (const BrokerId broker : observer.stage().decisions().active_brokers()) {
    const std::optional<BrokerBelief> belief = observer.stage().ask(broker, name);
    if (!belief) return fmt::format("broker {} does not serve {} yet", broker, name);
    if (belief->leader != state.leader || !std::ranges::is_permutation(belief->isr, state.isr)) {
      return fmt::format("broker {} has old news of {}", broker, name);
    }
    if (state.leader.known() && contains(state.replicas, broker) && !contains(state.isr, broker)) {
      return fmt::format("broker {} is not back in the ISR of {}", broker, name);
    }
  }
  return {};
}

std::size_t min_isr(Observer& observer, const TopicPartition& name, const Settings& brokers) {
  const KeyValues& configs = observer.stage().decisions().topic(name.topic)->configs;
  const auto own = configs.find("min.insync.replicas");
  return own == configs.end() ? brokers.integer("min.insync.replicas")
                              : parse_integer(own->second).value_or(1);
}

Unrest replication(Observer& observer, const TopicPartition& name, const PartitionState& state,
                   std::size_t min_insync_replicas) {
  const std::optional<BrokerBelief> leader = observer.ask_leader(name);
  if (!leader) return {};
  const ReplicaLog& log = observer.log(name, state.leader);
  bool watermark_can_move = state.isr.size() >= std::min(min_insync_replicas, state.replicas.size());
  for (const BrokerId broker : without(state.replicas, state.leader)) {
    // Without a controller, a broker that is dead, starting or misinformed stays so.
    const std::optional<BrokerBelief> belief = observer.stage().ask(broker, name);
    if (!belief || belief->leader != state.leader) {
      watermark_can_move = watermark_can_move && !contains(state.isr, broker);
    } else if (
               !observer.log(name, broker).matches(log)) {
      return fmt::format("broker {}'s log of {} differs from the leader's", broker, name);
    }
  }
  if (watermark_can_move && leader->high_watermark < log.end()) {
    return fmt::format("the high watermark of {} has yet to move", name);
  }
  return {};
}

}  // namespace

Unrest unrest(Observer& observer, const ScriptedClients& clients, const Settings& broker_settings) {
  const bool controlled = observer.is_running(controller_name);
  if (Unrest why = controlled ? registrations(observer) : Unrest()) return why;
  for (const auto& [name, client] : clients) {
    if (client->state() == Stage::State::down || client->at_rest(observer)) continue;
    return name + " has not finished";
  }
  for (const TopicPartition& name : observer.partitions()) {
    const std::optional<PartitionState> state = observer.decided(name);
    if (!state) continue;
    const std::size_t floor = min_isr(observer, name, broker_settings);
    if (Unrest why = controlled ? beliefs(observer, name, *state) : Unrest()) return why;
    if (Unrest why = replication(observer, name, *state, floor)) return why;
  }
  return {};
}

}  // namespace minikafka
