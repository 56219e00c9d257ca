#include "tests/unit/differential/subject.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>

#include "common/base/format.h"
#include "common/native/event_loop.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka::differential {
namespace {

class SimulatedSubject final : public Subject {
 public:
  SimulatedSubject() {
    stage_->launch(3, {});
    host_ = stage_->make_host("differential");
  }

  Clock& clock() override { return stage_->clock(); }
  std::unique_ptr<Connection> connect(BrokerId broker) override {
    return host_->runtime().network.connect(stage_->bootstrap_servers().at(broker.value - 1));
  }
  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return stage_->run_until(done, limit);
  }
  void stop(BrokerId broker) override {
    const NodeName node = std::to_string(broker.value);
    stage_->stop(node);
    REQUIRE(run_until([&] { return stage_->state(node) == NodeState::down; }, 1min));
  }
  void start(BrokerId broker) override { stage_->start(std::to_string(broker.value)); }

 private:
  std::unique_ptr<Stage> stage_ = make_simulated_stage(1, nullptr);
  std::unique_ptr<Host> host_;
};

class KafkaSubject final : public Subject {
 public:
  explicit KafkaSubject(const std::string& folder) : folder_(folder) {
    std::string list;
    std::ifstream(folder + "/bootstrap") >> list;
    brokers_ = parse_addresses(list);
  }

  Clock& clock() override { return loop_; }
  std::unique_ptr<Connection> connect(BrokerId broker) override {
    return loop_.connect(brokers_.at(broker.value - 1));
  }
  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return loop_.run_until(done, loop_.now() + limit);
  }
  void stop(BrokerId broker) override { run_script("stop-broker", broker); }
  void start(BrokerId broker) override { run_script("start-broker", broker); }

 private:
  void run_script(std::string_view action, BrokerId broker) const {
    const std::string command =
        fmt::format("'{}/tests/interop/kafka.sh' {} '{}' {}", SOURCE_DIR, action, folder_, broker);
    REQUIRE(std::system(command.c_str()) == 0);
  }

  std::string folder_;
  std::vector<Address> brokers_;
  EventLoop loop_;
};

}  // namespace

std::unique_ptr<Subject> simulated_subject() { return std::make_unique<SimulatedSubject>(); }

std::unique_ptr<Subject> kafka_subject(const std::string& folder) {
  return std::make_unique<KafkaSubject>(folder);
}

}  // namespace minikafka::differential
