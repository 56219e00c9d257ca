// A script's consumer: the smallest application. It polls whenever there is a reason to, and does
// nothing with its records.
#pragma once

#include "scenarios/engine/apps/application.h"

namespace minikafka {

class PlainConsumer final : public Application {
 public:
  PlainConsumer(Runtime runtime, ApplicationHooks& hooks, const Settings& settings,
                const std::string& topic)
      : Application(runtime, hooks),
        core_(runtime, settings),
        in_group_(settings.is_given("group.id")) {
    core_.on_available([this] { poll(); });
    if (!in_group_) {
      core_.assign_topic(topic);
      return;
    }
    join_group(core_, topic, [this](bool joined) {
      joining_ = !joined;
      if (joined) failing_ = false;
    });
  }

  [[nodiscard]] bool ready() const override {
    if (failing_ || joining_) return failing_;
    // A group may have more members than partitions.
    return core_.ready() || (in_group_ && core_.assignment().empty());
  }
  [[nodiscard]] bool busy() const override { return joining_; }
  [[nodiscard]] bool stopped() const override { return failing_; }
  [[nodiscard]] Positions positions() const override { return core_.positions(); }
  [[nodiscard]] Obstacles obstacles() const override { return core_.obstacles(); }
  void close(Task on_closed) override { core_.close(std::move(on_closed)); }

 private:
  void poll() {
    const Result<std::vector<ConsumerRecord>> records = core_.poll();
    if (!records) {
      failing_ = true;
      return hooks_.note_error(records.error());
    }
    if (!records->empty()) failing_ = false;
    for (const ConsumerRecord& record : *records) hooks_.note_read(record);
  }

  ConsumerCore core_;
  bool in_group_;
  bool joining_ = in_group_;
  bool failing_ = false;
};

}  // namespace minikafka
