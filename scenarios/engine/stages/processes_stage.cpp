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
          reporters_[next_reporter_] = std::move(child);
          read_event(next_reporter_++);
        })) {}

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return poll_until(loop(), done, limit, 2ms);
  }

 private:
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
    reporters_.at(id)->receive([this, id](std::optional<BytesView> frame) {
      std::optional<Event> event = frame ? decode_event(*frame) : std::nullopt;
      if (!event) return static_cast<void>(reporters_.erase(std::uint64_t{id}));
      read_event(id);
      if (sink() != nullptr) sink()->record(std::move(*event));
    });
  }

  std::map<std::uint64_t, std::unique_ptr<Connection>> reporters_;
  std::uint64_t next_reporter_ = 0;
  std::unique_ptr<Listener> listener_;
};

}  // namespace

std::unique_ptr<Stage> make_processes_stage(const RealStageOptions& options) {
  return std::make_unique<ProcessesStage>(options);
}

}  // namespace minikafka
