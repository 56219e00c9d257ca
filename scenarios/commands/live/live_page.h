// The page of a live cluster. It asks for the state a few times a second, and its buttons post
// lines of the scenario language, as `ctl` does. The page itself remembers nothing, so that every
// tab shows the same.
//
//   GET /                           the page
//   GET /state[/TOPIC[/PARTITION]]  a Live, as web/page/data.js describes it
//   GET /feed                       the steps that it keeps
//   GET /source/PATH                a file of the embedded source
#pragma once

#include "scenarios/commands/live/control_port.h"
#include "scenarios/commands/live/live_clients.h"
#include "scenarios/commands/live/live_history.h"
#include "scenarios/commands/live/steady_clients.h"

namespace minikafka::page {

[[nodiscard]] inline HttpResponse json_response(JsonObject object) {
  return {200, json::serialize(printable_data(std::move(object))), "application/json"};
}

class LivePage final : public StoryListener {
 public:
  LivePage(RunContext& run, Tap& tap, SteadyClients& steady, Texts servers)
      : run_(run), tap_(tap), steady_(steady), servers_(std::move(servers)) {}

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override { history_.time_passes(now); }
  // It observes, so do not call it from a callback.
  [[nodiscard]] HttpResponse get(std::string_view target);

  std::string waiting_line;

 private:
  [[nodiscard]] HttpResponse state(std::string topic, std::int64_t first);
  [[nodiscard]] Scene nodes();
  [[nodiscard]] json::array faults_json(const Scene& scene) const;

  RunContext& run_;
  Tap& tap_;
  SteadyClients& steady_;
  Texts servers_;
  LiveClients outside_clients_{run_.stage.clock(), tap_};
  std::map<NodeName, Card> own_clients_;
  LiveHistory history_{run_.ledger};
};

}  // namespace minikafka::page
