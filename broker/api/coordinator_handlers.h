// The requests about groups and transactions. In Kafka: KafkaApis, GroupCoordinatorService.
#pragma once

#include "broker/broker.h"
#include "broker/coordinators/coordinators.h"

namespace minikafka {

void add_group_handlers(Server& server, Broker& broker);
void add_group_offset_handlers(Server& server, Broker& broker);
void add_transaction_handlers(Server& server, Broker& broker);
void add_transaction_partition_handlers(Server& server, Broker& broker);

// InitProducerId with a transactional id.
void init_transactions(Broker& broker, const InitProducerIdRequest& request,
                       const Reply<InitProducerIdRequest>& reply, ProducerId unused_id = {});

// A small request that names one thing many times must not get a huge answer.
template <class Item>
[[nodiscard]] std::set<Item> distinct(const std::vector<Item>& items) {
  return {items.begin(), items.end()};
}

template <class Request>
void route(Server& server, Broker& broker,
           void (*handler)(Broker&, const Request&, const Reply<Request>&)) {
  server.handle<Request>([&broker, handler](const Request& request, const Reply<Request>& reply) {
    handler(broker, request, reply);
  });
}

}  // namespace minikafka
