#include "scenarios/engine/live/local_cluster.h"

#include "broker/node_folder.h"
#include "scenarios/engine/stages/proxied_stage.h"

namespace minikafka {

LocalCluster::LocalCluster(EventLoop& loop, const Options& options, EventSink& sink)
    : brokers_(options.brokers),
      folder_(options.data_dir ? *options.data_dir : temporary_.emplace().path()),
      lock_(folder_) {
  // A folder of a newer format is refused before any node has touched it.
  for (const NodeName& node : nodes()) {
    RealDisk disk(folder_ + "/" + node_folder(node));
    const NodeIdentity checked(disk, node == controller_name ? node : "broker " + node);
  }
  const RealStageOptions where{loop, folder_, &sink, options.first_broker};
  stage_ = options.processes ? make_processes_stage(where) : make_in_process_stage(where);
  earlier_decisions_ = stage_->decisions().end;
  stage_->launch(brokers_, options.settings);
}

std::vector<NodeName> LocalCluster::nodes() const {
  std::vector<NodeName> names;
  for (int id = 1; id <= brokers_; ++id) names.push_back(std::to_string(id));
  names.push_back(controller_name);
  return names;
}

bool LocalCluster::ready() {
  const ClusterMetadata& decisions = stage_->decisions();
  for (BrokerId id(1); id.value <= brokers_; id = id + 1) {
    if (!decisions.is_active(id) || decisions.broker(id)->epoch.value < earlier_decisions_.value) {
      return false;
    }
  }
  for (const auto& [name, topic] : decisions.topics) {
    for (BrokerId id(1); id.value <= brokers_; id = id + 1) {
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
