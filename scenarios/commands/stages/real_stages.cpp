#include "scenarios/commands/stages/real_stages.h"

#include <csignal>

#include "common/protocol/controller.h"
#include "common/simulated/memory_network.h"
#include "scenarios/engine/stages/hosted_stage.h"

namespace minikafka {

bool poll_until(EventLoop& loop, const std::function<bool()>& done, Duration limit,
                Duration interval) {
  const Time deadline = loop.now() + limit;
  while (!done()) {
    if (loop.now() >= deadline) return false;
    loop.run_until([] { return false; }, std::min(deadline, loop.now() + interval));
  }
  return true;
}

ChildStage::ChildStage(const RealStageOptions& options)
    : Stage(options.loop, options.loop, options.loop, options.first_broker, seed_from_system(),
            options.sink),
      loop_(options.loop),
      folder_(options.folder),
      random_(seed_from_system()) {
  trace_clients();
}

Disk& ChildStage::node_disk(const NodeName& node) {
  return disks_.try_emplace(node, folder_ + "/" + node_folder(node)).first->second;
}

NodeState ChildStage::state(const NodeName& node) const {
  const auto found = children_.find(node);
  if (found == children_.end() || found->second.process->exit_status()) return NodeState::down;
  return found->second.paused ? NodeState::paused : NodeState::running;
}

std::string ChildStage::failure(const NodeName& node) const {
  const auto found = children_.find(node);
  if (found == children_.end()) return "";
  const Child& child = found->second;
  if (!child.failure.empty() || child.told_to_end || state(node) != NodeState::down) {
    return child.failure;
  }
  return "its process ended with status " + std::to_string(child.process->wait());
}

std::vector<NodeName> ChildStage::unexpected_exits() const {
  return filtered(keys_of(children_), [this](const NodeName& node) {
    return !children_.at(node).told_to_end && state(node) == NodeState::down;
  });
}

void ChildStage::start(const NodeName& node) {
  if (state(node) != NodeState::down) return;
  const Address listener = ports_[node].address();
  KeyValues settings = node_settings(node, listener);
  settings["log.dirs"] = folder_ + "/" + node_folder(node);
  const Channel::Options observer{"minikafka-observer", {1ms, 1ms}};
  children_[node] = {
      std::make_unique<ChildProcess>(command_for(node, std::move(settings))),
      std::make_unique<Channel>(Runtime{loop_, loop_, random_, no_events_}, listener, observer)};
  route(node, listener);
  if (faults().full_disks.contains(node)) set_full(node, true);
}

// The disk is not ours to fill, so the process is forbidden to write. It is expected to die of
// that.
void ChildStage::set_full(const NodeName& node, bool full) {
  Stage::set_full(node, full);
  node_disk(node).is_full = false;  // The stage itself may have to prepare a start.
  children_.at(node).process->allow_writes(!full);
  children_.at(node).told_to_end |= full;
}

void send_signal(ChildProcess& process, Signal signal) {
  process.signal(std::array{SIGSTOP, SIGCONT, SIGTERM, SIGKILL}.at(static_cast<int>(signal)));
  if (signal == Signal::kill) process.wait();
}

void ChildStage::signal(const NodeName& node, Signal signal) {
  if (state(node) == NodeState::down) return;
  Child& child = children_.at(node);
  send_signal(*child.process, signal);
  child.told_to_end |= signal == Signal::terminate || signal == Signal::kill;
  if (signal == Signal::pause || signal == Signal::resume) child.paused = signal == Signal::pause;
  if (signal == Signal::kill) route(node, std::nullopt);
}

template <class Request>
Result<typename Request::Response> ChildStage::call(Channel& observer, Request request) {
  using Outcome = Result<typename Request::Response>;
  // Shared, because an exception may leave this function while the request is still out.
  const auto outcome = std::make_shared<std::optional<Outcome>>();
  observer.call(std::move(request), 2s,
                [outcome](Outcome response) { outcome->emplace(std::move(response)); });
  loop_.run_until([&] { return outcome->has_value(); });
  return std::move(*outcome).value_or(ErrorCode::request_timed_out);
}

bool ChildStage::controller_answers() {
  return static_cast<bool>(call(*children_.at(controller_name).observer, FetchMetadataRequest{}));
}

// A fetch is the one request that reports the watermark even when a new leader's may be behind.
Result<FetchResponse::Partition> ChildStage::ask_watermarks(Channel& observer,
                                                            const TopicPartition& partition) {
  const auto start = call(
      observer,
      ListOffsetsRequest{
          .topics = {{partition.topic,
                      {{.index = partition.index, .timestamp = ListOffsetsRequest::earliest}}}}});
  if (!start) return start.error();
  const Offset offset = start->topics.at(0).partitions.at(0).offset;
  const auto fetched = call(
      observer, FetchRequest{.topics = {{partition.topic,
                                         {{.index = partition.index, .fetch_offset = offset}}}}});
  if (!fetched) return fetched.error();
  const FetchResponse::Partition& answer = fetched->topics.at(0).partitions.at(0);
  if (answer.error != ErrorCode::none) return answer.error;
  return answer;
}

std::optional<BrokerBelief> ChildStage::ask(BrokerId broker, const TopicPartition& partition) {
  if (state(node_name(broker)) != NodeState::running) return std::nullopt;
  Channel& observer = *children_.at(node_name(broker)).observer;
  const auto metadata =
      call(observer, MetadataRequest{std::vector<TopicName>{{partition.topic}}, false});
  if (!metadata || metadata->topics.empty()) return std::nullopt;
  const auto& partitions = metadata->topics[0].partitions;
  const auto known =
      std::ranges::find(partitions, partition.index, &MetadataResponse::Partition::index);
  if (known == partitions.end()) return std::nullopt;

  BrokerBelief belief{known->leader, known->leader_epoch, known->isr};
  if (belief.leader != broker) return belief;
  const Result<FetchResponse::Partition> answer = ask_watermarks(observer, partition);
  if (!answer) return std::nullopt;
  belief.high_watermark = answer->high_watermark;
  belief.last_stable_offset = answer->last_stable_offset;
  return belief;
}

namespace {

// One process of this same program for each node. Each reports its events over a connection of its
// own, and exits if that connection ends.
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
    run_until([&] { return state(node) != NodeState::running || controller_answers(); }, 30s);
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

// A base class only so that it is made before the stage, and outlives it.
struct Machine {
  explicit Machine(const RealStageOptions& options) : loop(options.loop), folder(options.folder) {}

  EventLoop& loop;
  std::string folder;
  MemoryNetwork behind_proxy{loop, [] { return 0us; }};
  std::map<NodeName, FolderLock> locks;
  std::map<NodeName, RealDisk> disks;
};

// Every node in this process and on its one thread, with real sockets and files. The proxy owns the
// sockets and hands frames to the nodes through memory, so faults cost no extra hop.
class InProcessStage final : Machine, public HostedStage {
 public:
  explicit InProcessStage(const RealStageOptions& options)
      : Machine(options),
        HostedStage(loop, loop, behind_proxy, options.first_broker, seed_from_system(),
                    options.sink),
        look_interval_(options.look_interval) {
    trace_clients();
  }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return poll_until(loop, done, limit, look_interval_);
  }

 private:
  [[nodiscard]] std::string path(const NodeName& node) const {
    return folder + "/" + node_folder(node);
  }
  void lock_folder(const NodeName& node) override { locks.try_emplace(node, path(node)); }
  Disk& node_disk(const NodeName& node) override {
    return disks.try_emplace(node, path(node)).first->second;
  }

  Duration look_interval_;
};

}  // namespace

std::unique_ptr<Stage> make_processes_stage(const RealStageOptions& options) {
  return std::make_unique<ProcessesStage>(options);
}

std::unique_ptr<Stage> make_in_process_stage(const RealStageOptions& options) {
  return std::make_unique<InProcessStage>(options);
}

}  // namespace minikafka
