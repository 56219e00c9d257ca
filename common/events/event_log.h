// A running node's log: its notable events, a sentence each, on standard error.
#pragma once

#include <memory>

#include "common/events/event.h"

namespace spdlog {
class logger;
}

namespace minikafka {

class EventLog final : public EventSink {
 public:
  EventLog();

  void record(Event event) override;
  [[nodiscard]] bool wants_routine() const override { return false; }

 private:
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace minikafka
