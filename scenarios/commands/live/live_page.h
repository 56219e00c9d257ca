// The page of a live cluster. It asks for the state a few times a second, and its buttons post
// lines of the scenario language, as `ctl` does. The page itself remembers nothing, so that every
// tab shows the same.
//
//   GET /                                      the page
//   GET /state[/TOPIC[/PARTITION]]             a Live, as web/page/data.js describes it
//   GET /record/BROKER/TOPIC/PARTITION/OFFSET  a WholeRecord, if it is near the end of that log
//   GET /source/PATH                           a file of the embedded source
#pragma once

#include "scenarios/commands/live/control_port.h"
#include "scenarios/commands/live/live_clients.h"
#include "scenarios/engine/runner/actions.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka::page {

class LivePage final : public StoryListener {
 public:
  LivePage(RunContext& run, Tap& tap) : run_(run), outside_clients_(run.stage.clock(), tap) {}

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override;
  // Nothing if there is no such page. It observes, so do not call it from a callback.
  [[nodiscard]] std::optional<HttpResponse> get(std::string_view target);

  std::string waiting_line;

 private:
  void note_own_clients(const Line& line);
  [[nodiscard]] HttpResponse state(std::string topic, std::int64_t first);
  [[nodiscard]] std::optional<HttpResponse> record(std::span<const std::string> place);
  [[nodiscard]] Snapshot::Partition look(const TopicPartition& name,
                                         std::set<TopicPartition>& unanswered);
  [[nodiscard]] Scene nodes();
  [[nodiscard]] json::array faults_json(const Scene& scene) const;

  RunContext& run_;
  LiveClients outside_clients_;
  std::map<NodeName, Card> own_clients_;
  std::set<NodeName> ended_clients_;  // Those of them that were closed or stopped.
  StepBuilder builder_{Focus{}};
  std::deque<Step> recent_;
};

}  // namespace minikafka::page
