// One process of this same program for each node. Each reports its events over a connection of its
// own, and exits if that connection ends.
#include "broker/node.h"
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

  // Like a controller in this process, it has started or failed when this returns.
  void start(const NodeName& node) override {
    ChildStage::start(node);
    if (node != controller_name) return;
    run_until([&] { return state(node) != State::running || controller_answers(); }, 30s);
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

  void hang_up(std::uint64_t id) { reporters_.erase(id); }

  void read_event(std::uint64_t id) {
    reporters_.at(id)->receive([this, id](std::optional<BytesView> frame) {
      std::optional<Event> event = frame ? decode_event(*frame) : std::nullopt;
      if (!event) return hang_up(id);
      const auto* failed = event->as<NodeFailed>();
      if (failed != nullptr) note_failure(event->node, failed->why);
      EventSink* const next = sink();
      failed != nullptr ? hang_up(id) : read_event(id);
      if (next != nullptr) next->record(std::move(*event));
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
