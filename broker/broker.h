// broker.h: one broker, and the layers that it is made of. Each uses only those below it.
//
//   broker.h, membership.h   starting, stopping, and staying in the cluster
//   api/                     decodes a request, calls the part concerned, and replies
//   groups/, transactions/   the two coordinators
//   coordinators/            what they share: they keep their state in a partition
//   partition/               leaders and followers: the checks on a write, the ISR, the watermark
//   log/                     the files, and what can be learned from them
//   base/                    settings, and this broker's copy of the controller's decisions
//
// A crash is this object being destroyed. Only what it wrote to its Disk remains.
// In Kafka: BrokerServer.
#pragma once

#include "broker/api/handlers.h"
#include "broker/membership.h"

namespace minikafka {

class Broker final : public Node {
 public:
  Broker(Runtime runtime, Disk& disk, const Settings& settings);

  [[nodiscard]] Address address() const override { return server_.address(); }
  void shut_down(Task on_stopped) override { membership_.leave(std::move(on_stopped)); }
  void close() override;

  // Whether it has caught up with the controller, and answers requests.
  [[nodiscard]] bool serving() const { return serving_; }
  [[nodiscard]] const BrokerParts& parts() const { return parts_; }

 private:
  void on_metadata();

  // They are made in this order, so the folder and the port are checked before a log is opened.
  NodeIdentity identity_;
  Server server_;
  CleanShutdownMark mark_;
  BrokerParts parts_;
  Membership membership_;
  bool serving_ = false;
};

}  // namespace minikafka
