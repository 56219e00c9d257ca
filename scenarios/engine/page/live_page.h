// The page of a live cluster. It asks for the state a few times a second, and its buttons post
// lines of the scenario language, as `ctl` does.
//
//   GET /              the page
//   GET /state[/TOPIC] a Live, as web/data.js describes it
//   GET /source/PATH   a file of the embedded source
#pragma once

#include "scenarios/engine/live/control_port.h"
#include "scenarios/engine/narration/editor.h"
#include "scenarios/engine/page/cast.h"

namespace minikafka::page {

class LivePage final : public StoryListener {
 public:
  LivePage(Stage& stage, int brokers) : stage_(stage), brokers_(brokers) {}

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override;

  // It observes, so do not call it from a callback.
  [[nodiscard]] HttpResponse get(std::string_view target);

 private:
  struct Told {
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
  [[nodiscard]] Cast cast();
  void add_clients(Cast& cast);

  Stage& stage_;
  int brokers_;
  Editor editor_{Focus{}};
  std::size_t heard_ = 0;
  std::map<std::size_t, Told> origins_;  // Of the entries that the editor still holds.
  std::deque<Told> recent_;
  std::map<NodeName, Activity> clients_;
};

}  // namespace minikafka::page
