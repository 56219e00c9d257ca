// broker.h: one broker, and the parts that it is made of.
//
//   api/           decodes a request, calls the part concerned, and replies
//   replication/   leaders and followers: the ISR, the high watermark, truncation
//   producers/     idempotence
//   transactions/  their coordinator, their markers, and the last stable offset
//   groups/        consumer groups and their offsets
//   coordinators/  what those two share: a log of their own, and failover
//   log/           the files
//   membership.h   its standing with the controller
//
// A crash is this object being destroyed. Only what it wrote to its Disk remains.
// In Kafka: BrokerServer.
#pragma once

#include "broker/membership.h"
#include "broker/node.h"
#include "broker/producers/producer_ids.h"
#include "broker/replication/replicas.h"
#include "common/rpc/server.h"

namespace minikafka {

struct Coordinators;

class Broker final : public Node {
 public:
  Broker(Runtime runtime, Disk& disk, const Settings& settings);
  ~Broker() override;

  [[nodiscard]] Address address() const override { return server_.address(); }
  void shut_down(Task on_stopped) override;
  void close() override;

  // Whether it has caught up with the controller, and answers requests.
  [[nodiscard]] bool serving() const { return serving_; }
  [[nodiscard]] BrokerContext& context() { return context_; }
  [[nodiscard]] Replicas& replicas() { return replicas_; }
  [[nodiscard]] ProducerIds& producer_ids() { return producer_ids_; }
  [[nodiscard]] Coordinators& coordinators() { return *coordinators_; }

  // Stops the broker with this error, once the answers already given have left.
  void fail(const DiskError& error);
  [[nodiscard]] bool failing() const { return failure_timer_.waiting(); }

 private:
  void on_metadata();

  BrokerContext context_;
  NodeIdentity identity_;
  Server server_;
  CleanShutdownMark mark_;
  Replicas replicas_;
  ProducerIds producer_ids_;
  std::unique_ptr<Coordinators> coordinators_;
  Membership membership_;
  bool serving_ = false;
  Timer failure_timer_;
};

}  // namespace minikafka
