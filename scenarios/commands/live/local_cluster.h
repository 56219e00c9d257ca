// A real cluster on this machine, from its start until it has shut down cleanly.
//
//   check the folder --> start the controller --> start the brokers --> wait until they serve
//
// The order keeps a refused start from changing anything: no broker touches its files unless the
// controller is up. A broker that cannot start stays down alone.
#pragma once

#include "scenarios/commands/stages/real_stages.h"

namespace minikafka {

class LocalCluster final : EventSink {
 public:
  struct Options {
    int brokers = 3;
    Address first_broker;
    std::optional<std::string> data_dir;  // Without one, the cluster is temporary.
    bool processes = false;
    KeyValues settings;
    std::optional<std::string> advertised_host;  // For other programs, if not where it listens.
  };

  // Starts the nodes. Throws if the folder or a port cannot be used.
  LocalCluster(EventLoop& loop, Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] Stage& stage() { return *stage_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::vector<NodeName> nodes() const;

  // As other programs are to reach them.
  [[nodiscard]] Texts addresses() const {
    return transformed(stage_->bootstrap_servers(), [this](const Address& address) {
      return Address{options_.advertised_host.value_or(address.host), address.port}.text();
    });
  }
  // Puts the advertised host into a response that says where brokers are.
  void advertise(FrameInfo& response) const;

  // Lets time pass until every broker that can start is serving, or `give_up` says so. Throws if
  // the controller cannot start, or no broker can.
  void wait_until_ready(const std::function<bool()>& give_up);
  // Without a sink, only what recovery had to do is reported, on standard error.
  void send_events_to(EventSink* sink) { sink_ = sink; }
  // A controlled shutdown, so that the next start on this folder has nothing to recover.
  void shut_down();

 private:
  void record(Event event) override;
  [[nodiscard]] bool wants_routine() const override { return false; }
  [[nodiscard]] BrokerIds brokers_up() const;
  void check_folder();
  void check_controller_is_newest();
  [[nodiscard]] std::string why_refused() const;
  [[nodiscard]] bool ready();
  void stop_brokers();

  Options options_;
  EventSink* sink_ = nullptr;
  std::optional<TemporaryFolder> temporary_;
  std::string folder_;
  FolderLock lock_;
  std::unique_ptr<Stage> stage_;
  Offset earlier_decisions_;
};

}  // namespace minikafka
