// A script's consumer, which polls whenever there is a reason to.
#pragma once

#include "client/consumer/consumer_core.h"
#include "scenarios/engine/runner/clients.h"

namespace minikafka {

class ScriptedConsumer final : public ScriptedClient {
 public:
  ScriptedConsumer(const action::AddClient& declared, Stage& stage, Ledger& ledger);

  void close(Task on_closed) override { core_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override;
  [[nodiscard]] Activity activity() const override;

 private:
  void create() override;
  void destroy() override { core_.reset(); }
  void poll();
  [[nodiscard]] bool in_group() const { return settings_.contains("group.id"); }

  std::string topic_;
  KeyValues settings_;
  std::unique_ptr<ConsumerCore> core_;
  bool failing_ = false;
  bool joining_ = false;
};

}  // namespace minikafka
