// The three brokers that are being questioned: ours in the simulator, or Apache Kafka's.
#pragma once

#include "common/runtime/runtime.h"

namespace minikafka::differential {

class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual Clock& clock() = 0;
  [[nodiscard]] virtual std::unique_ptr<Connection> connect(BrokerId broker) = 0;
  virtual bool run_until(const std::function<bool()>& done, Duration limit) = 0;

  // A controlled shutdown, which returns when the broker has exited. Not for broker 1.
  virtual void stop(BrokerId broker) = 0;
  virtual void start(BrokerId broker) = 0;
};

[[nodiscard]] std::unique_ptr<Subject> simulated_subject();
// `folder` is where tests/interop/kafka.sh has started three brokers.
[[nodiscard]] std::unique_ptr<Subject> kafka_subject(const std::string& folder);

}  // namespace minikafka::differential
