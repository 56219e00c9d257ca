// A real cluster on this machine, from its start until it has shut down cleanly.
#pragma once

#include "common/asio/real_disk.h"
#include "scenarios/engine/stages/real_stages.h"

namespace minikafka {

class LocalCluster final : EventSink {
 public:
  struct Options {
    int brokers = 3;
    Address first_broker;
    std::optional<std::string> data_dir;  // Without one, the cluster is temporary.
    bool processes = false;
    KeyValues settings;
  };

  // Starts the nodes. Throws if the folder or a port cannot be used.
  LocalCluster(EventLoop& loop, Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] Stage& stage() { return *stage_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::vector<NodeName> nodes() const;

  // Whether every broker has been unfenced since this start, and knows the leaders. Throws if a
  // node could not start.
  [[nodiscard]] bool ready();
  // Without a sink, only what recovery had to do is reported, on standard error.
  void send_events_to(EventSink* sink) { sink_ = sink; }
  // A controlled shutdown, so that the next start on this folder has nothing to recover.
  void shut_down();

 private:
  void record(Event event) override;
  [[nodiscard]] bool wants_routine() const override { return false; }
  void check_folder();

  Options options_;
  EventSink* sink_ = nullptr;
  std::string failure_;
  std::optional<TemporaryFolder> temporary_;
  std::string folder_;
  FolderLock lock_;
  std::unique_ptr<Stage> stage_;
  Offset earlier_decisions_;
};

}  // namespace minikafka
