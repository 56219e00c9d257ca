// step_maker.h: from each entry of a story to its step. All stories are filters of these steps.
//
// An event knows only its own moment. The maker remembers the events before it, so that a step can
// say "commits B" where its event has only an offset, and so that it can tell what is news.
#pragma once

#include "broker/partition/partition_events.h"
#include "scenarios/engine/runner/story.h"
#include "scenarios/views/story/step.h"

namespace minikafka {

class StepMaker {
 public:
  explicit StepMaker(Focus focus) : focus_(std::move(focus)) {}

  // Give it each entry in turn. Nothing for an event during the set-up, and for a line that only
  // waits or looks.
  [[nodiscard]] std::optional<Step> make(const Entry& entry);

 private:
  using Records = std::map<Offset, std::string>;  // Only the recent ones.

  // One broker's part in one partition, as far as its events have shown. A client has one too.
  struct Known {
    Records log;
    bool may_think_it_leads = false;
    BrokerId leader;
  };
  // The broker that has led a partition in the highest epoch so far.
  struct LatestLeader {
    NodeName broker;
    LeaderEpoch epoch;
    Offset high_watermark;
    Offset inherited;  // As much of the earlier leader's watermark as its own log had.
  };

  [[nodiscard]] Step step_of(const Event& event);
  void learn(const Event& event, Known& known, Step& step);
  void on_leader(const NodeName& broker, const BecameLeader& became, Step& step);
  void on_commit(const NodeName& broker, const WatermarkMoved& moved, Step& step);
  [[nodiscard]] Wording wording(const NodeName& broker);

  Focus focus_;
  std::size_t entries_ = 0;
  std::map<std::pair<NodeName, TopicPartition>, Known> known_;
  std::map<TopicPartition, Records> committed_;
  std::map<TopicPartition, LatestLeader> leaders_;
  std::map<NodeName, std::string> last_said_;
};

[[nodiscard]] std::vector<Step> all_steps(const Run& run, const Focus& focus);

}  // namespace minikafka
