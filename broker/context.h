// What the parts of one broker share.
#pragma once

#include <set>

#include "broker/config.h"
#include "broker/controller/cluster_metadata.h"
#include "broker/controller_channel.h"
#include "broker/replication/purgatory.h"
#include "common/runtime/disk.h"

namespace minikafka {

struct BrokerContext : Runtime {
  BrokerContext(Runtime runtime, Disk& folder, NodeConfig node_config)
      : Runtime(runtime),
        disk(folder),
        config(std::move(node_config)),
        controller(runtime, config),
        purgatory(runtime.clock) {}

  Disk& disk;
  const NodeConfig config;
  std::string cluster_id;
  BrokerEpoch epoch;         // None until the controller has registered this run of the broker.
  ClusterMetadata metadata;  // As far as this broker has heard.
  ControllerChannel controller;
  Purgatory purgatory;
  std::set<std::string> reasons_told;  // Why topics could not be created.
};

}  // namespace minikafka
