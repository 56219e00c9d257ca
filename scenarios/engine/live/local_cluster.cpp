#include "scenarios/engine/live/local_cluster.h"

#include <fmt/format.h>

#include "broker/node_folder.h"
#include "common/base/result.h"
#include "common/events/broker_events.h"
#include "common/events/sentence.h"
#include "scenarios/engine/stages/proxied_stage.h"

namespace minikafka {

LocalCluster::LocalCluster(EventLoop& loop, Options options)
    : options_(std::move(options)),
      folder_(options_.data_dir ? *options_.data_dir : temporary_.emplace().path()),
      lock_(folder_) {
  check_folder();
  const RealStageOptions where{loop, folder_, this, options_.first_broker};
  stage_ = options_.processes ? make_processes_stage(where) : make_in_process_stage(where);
  const ClusterMetadata& earlier = stage_->decisions();
  earlier_decisions_ = earlier.end;
  if (earlier.broker(BrokerId(options_.brokers + 1)) != nullptr) {
    throw InputError(fmt::format("the data in {} is of {} brokers; give --brokers {}", folder_,
                                 earlier.brokers.size(), earlier.brokers.size()));
  }
  const bool was_killed = !earlier.active_brokers().empty();
  stage_->launch(options_.brokers, options_.settings);
  if (was_killed) {
    fmt::print(stderr,
               "This cluster did not shut down cleanly. Its brokers can register again once "
               "their\nold sessions have run out (broker.session.timeout.ms).\n");
  }
}

// A folder of a newer format is refused before any node has touched it.
void LocalCluster::check_folder() {
  for (const NodeName& node : nodes()) {
    RealDisk disk(folder_ + "/" + node_folder(node));
    const NodeIdentity checked(disk, node == controller_name ? node : "broker " + node);
  }
}

void LocalCluster::record(Event event) {
  if (sink_ != nullptr) return sink_->record(std::move(event));
  if (event.as<NodeFailed>() != nullptr && failure_.empty()) failure_ = sentence(event);
  if (event.as<TornTailCut>() != nullptr) fmt::print(stderr, "{}\n", sentence(event));
}

std::vector<NodeName> LocalCluster::nodes() const {
  std::vector<NodeName> names;
  for (int id = 1; id <= options_.brokers; ++id) names.push_back(std::to_string(id));
  names.push_back(controller_name);
  return names;
}

bool LocalCluster::ready() {
  if (!failure_.empty()) throw std::runtime_error(failure_);
  for (const NodeName& node : nodes()) {
    if (stage_->state(node) != Stage::State::down) continue;
    throw std::runtime_error(node_folder(node) + " could not start");
  }
  const ClusterMetadata& decisions = stage_->decisions();
  for (BrokerId id(1); id.value <= options_.brokers; id = id + 1) {
    if (!decisions.is_active(id) || decisions.broker(id)->epoch.value < earlier_decisions_.value) {
      return false;
    }
  }
  for (const auto& [name, topic] : decisions.topics) {
    for (BrokerId id(1); id.value <= options_.brokers; id = id + 1) {
      const std::optional<BrokerBelief> belief = stage_->ask(id, {name, 0});
      if (!belief || belief->leader_epoch != topic.partitions[0].leader_epoch) return false;
    }
  }
  return true;
}

void LocalCluster::shut_down() {
  if (temporary_) return;
  constexpr Duration patience = 30s;
  stage_->faults().heal();
  stage_->start(controller_name);
  for (const NodeName& node : nodes()) stage_->resume(node);
  for (const NodeName& node : nodes()) {
    stage_->stop(node);
    stage_->run_until([&] { return stage_->state(node) == Stage::State::down; }, patience);
  }
}

}  // namespace minikafka
