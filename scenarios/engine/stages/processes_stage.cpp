// One process of this same program for each node. Each reports its events over a connection of its
// own, and exits if that connection ends.
#include "common/events/event_codec.h"
#include "scenarios/engine/stages/child_stage.h"

namespace minikafka {
namespace {

class ProcessesStage final : public ChildStage {
 public:
  explicit ProcessesStage(const RealStageOptions& options)
      : ChildStage(options),
        listener_(options.loop.listen({"127.0.0.1", 0}, [this](std::unique_ptr<Connection> child) {
          reporters_[next_reporter_].connection = std::move(child);
          read_event(next_reporter_++);
        })) {}

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return poll_until(loop(), done, limit, 2ms);
  }

 private:
  struct Reporter {
    std::unique_ptr<Connection> connection;
    std::map<EventId, EventId> recent_ids;  // From the child's numbering to ours.
  };

  ChildProcess::Options command_for(const NodeName& node, KeyValues settings) override {
    const bool routine = sink() != nullptr && sink()->wants_routine();
    ChildProcess::Options options{
        {own_executable(), node == controller_name ? "controller" : "broker"},
        {std::string(routine ? all_events_variable : notable_events_variable) + "=" +
         listener_->address().text()}};
    for (const auto& [key, value] : settings) {
      options.command.insert(options.command.end(), {"--set", key + "=" + value});
    }
    return options;
  }

  void read_event(std::uint64_t id) {
    reporters_.at(id).connection->receive([this, id](std::optional<BytesView> frame) {
      std::optional<Event> event = frame ? decode_event(*frame) : std::nullopt;
      if (!event) return static_cast<void>(reporters_.erase(std::uint64_t{id}));
      read_event(id);
      if (sink() != nullptr) record(reporters_.at(id).recent_ids, std::move(*event));
    });
  }

  // A cause is always from the same task as its effect, so it is never far back.
  void record(std::map<EventId, EventId>& recent_ids, Event event) {
    constexpr std::size_t most_recent = 10'000;
    const EventId theirs = event.id;
    event.cause = recent_ids.contains(event.cause) ? recent_ids[event.cause] : 0;
    recent_ids[theirs] = sink()->record(std::move(event));
    if (recent_ids.size() > most_recent) recent_ids.erase(recent_ids.begin());
  }

  std::map<std::uint64_t, Reporter> reporters_;
  std::uint64_t next_reporter_ = 0;
  std::unique_ptr<Listener> listener_;
};

}  // namespace

std::unique_ptr<Stage> make_processes_stage(const RealStageOptions& options) {
  return std::make_unique<ProcessesStage>(options);
}

}  // namespace minikafka
