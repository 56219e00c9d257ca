#include "broker/api/coordinators.h"

namespace minikafka {

Coordinators::Coordinators(BrokerContext& broker, const Replicas& replicas)
    : verifier(broker, replicas),
      markers(broker),
      transactions(broker.metadata, replicas, transactions_topic,
                   [this, &broker](Replica& replica) {
                     return std::make_unique<TransactionCoordinator>(broker, replica, markers);
                   }),
      groups(broker.metadata, replicas, offsets_topic, [&broker](Replica& replica) {
        return std::make_unique<GroupCoordinator>(broker, replica);
      }) {}

void Coordinators::on_metadata() {
  transactions.on_metadata();
  groups.on_metadata();
  for (GroupCoordinator* coordinator : groups.all()) coordinator->on_metadata();
  markers.send_soon();
}

}  // namespace minikafka
