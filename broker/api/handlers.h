// handlers.h: the requests that a broker answers.
//
// A handler is a function that takes the broker's parts, a decoded request and a Reply. It checks
// what only the request can get wrong, calls the part concerned, and replies, now or later. Each
// file of this folder ends by routing its handlers, and a broker advertises what has been routed.
//
// To add an API:
//   1. Declare its request and response in common/protocol, and list it in requests.h there.
//   2. Write its handler here, like serve_heartbeat in groups.cpp.
//   3. Add one route() at the end of that file. A new file needs its own route_..._requests,
//      declared below and called in broker.cpp.
//   4. Renew the table in docs/differences.md, as that page says.
// If the controller must answer, route forward_to_controller in topics.cpp instead, and put the
// handler in controller.cpp.
//
// In Kafka: KafkaApis.
#pragma once

#include "broker/api/coordinators.h"
#include "broker/base/node.h"
#include "broker/coordinators/producer_ids.h"

namespace minikafka {

// A broker that cannot write must stop, and a node stops by throwing from a callback (node.h). If
// the handler threw, the producer would get no answer, not even for the batches that were stored.
// So the handler answers, and the error is thrown from a callback of its own right afterwards.
class DiskFailure {
 public:
  explicit DiskFailure(Clock& clock) : stop_(clock) {}

  void stop_broker_soon(const DiskError& error) {
    stop_.start(0us, [error] { throw DiskError(error); });
  }
  [[nodiscard]] bool has_happened() const { return stop_.waiting(); }

 private:
  Timer stop_;
};

struct BrokerParts : BrokerContext {
  BrokerParts(Runtime runtime, Disk& folder, const Settings& settings,
              BrokerEpoch clean_shutdown_epoch)
      : BrokerContext(runtime, folder, NodeConfig(settings)),
        replicas(*this, clean_shutdown_epoch),
        producer_ids(*this),
        coordinators(*this, replicas),
        disk_failure(clock) {}

  Replicas replicas;
  ProducerIds producer_ids;
  Coordinators coordinators;
  DiskFailure disk_failure;
};

void route_produce_requests(Server& server, BrokerParts& broker);
void route_fetch_requests(Server& server, BrokerParts& broker);
void route_delete_records(Server& server, BrokerParts& broker);
void route_topic_requests(Server& server, BrokerParts& broker);
void route_group_requests(Server& server, BrokerParts& broker);
void route_consumer_group_requests(Server& server, BrokerParts& broker);
void route_group_offset_requests(Server& server, BrokerParts& broker);
void route_transaction_requests(Server& server, BrokerParts& broker);
void route_marker_requests(Server& server, BrokerParts& broker);

// Anyone may read, delete and describe a group, and describe and alter its configs.
constexpr std::int32_t all_group_operations = 1 << 3 | 1 << 6 | 1 << 8 | 1 << 10 | 1 << 11;

// A small request that names one thing many times must not get a huge answer.
template <class Item>
[[nodiscard]] std::set<Item> distinct(const std::vector<Item>& items) {
  return {items.begin(), items.end()};
}

}  // namespace minikafka
