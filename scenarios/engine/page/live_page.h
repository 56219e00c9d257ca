// The page of a live cluster. It asks for the state a few times a second, and its buttons post
// lines of the scenario language, as `ctl` does.
//
//   GET /              the page
//   GET /state[/TOPIC] a Live, as web/data.js describes it
//   GET /source/PATH   a file of the embedded source
#pragma once

#include "common/runtime/disk.h"
#include "scenarios/engine/narration/step_builder.h"
#include "scenarios/engine/page/scene.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka::page {

// The last records of one replica's log, read from its files. However long the log is and however
// fast it grows, this costs about the same: the offset index says where to start.
struct LogTail {
  Offset end{0};
  std::vector<ListedRecord> records;  // With the markers.
};

[[nodiscard]] LogTail read_tail(const Disk& disk, const TopicPartition& partition,
                                std::size_t most);

struct Resource {
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
};

class LivePage final : public StoryListener {
 public:
  LivePage(Stage& stage, int brokers) : stage_(stage), brokers_(brokers) {}

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override;

  // Nothing if there is no such page. It observes, so do not call it from a callback.
  [[nodiscard]] std::optional<Resource> get(std::string_view target);

 private:
  struct SourcedStep {
    Step step;
    std::string file;
    std::uint32_t line = 0;
  };
  struct Activity {
    std::int64_t requests = 0;
    Time last;
  };

  [[nodiscard]] std::string state(std::string_view topic);
  [[nodiscard]] Snapshot look(std::string_view topic);
  [[nodiscard]] Scene nodes();
  void add_clients(Scene& scene);

  Stage& stage_;
  int brokers_;
  StepBuilder builder_{Focus{}};
  std::size_t entries_ = 0;
  std::map<std::size_t, SourcedStep> origins_;  // Of the entries that the builder still holds.
  std::deque<SourcedStep> recent_;
  std::map<NodeName, Activity> clients_;
};

}  // namespace minikafka::page
