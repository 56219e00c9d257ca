// The parts of a broker that deal with groups and transactions.
#pragma once

#include "broker/coordinators/shards.h"
#include "broker/groups/group_coordinator.h"
#include "broker/transactions/transaction_coordinator.h"
#include "broker/transactions/verifier.h"

namespace minikafka {

struct Coordinators {
  Coordinators(BrokerContext& broker, const Replicas& replicas);

  // Call it as soon as the replicas have changed their roles.
  void on_metadata();

  Verifier verifier;
  MarkerSender markers;
  Shards<TransactionCoordinator> transactions;
  Shards<GroupCoordinator> groups;
};

}  // namespace minikafka
