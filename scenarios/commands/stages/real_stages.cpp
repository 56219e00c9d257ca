#include "scenarios/commands/stages/real_stages.h"

#include <csignal>

#include "common/protocol/controller.h"
#include "common/simulated/memory_network.h"
#include "scenarios/engine/stages/hosted_stage.h"

namespace minikafka {

template <class Request>
Result<typename Request::Response> call_and_wait(EventLoop& loop, Channel& observer,
                                                 Request request) {
  using Outcome = Result<typename Request::Response>;
  // Shared, because an exception may leave this function while the request is still out.
  const auto outcome = std::make_shared<std::optional<Outcome>>();
  observer.call(std::move(request), 2s,
                [outcome](Outcome response) { outcome->emplace(std::move(response)); });
  loop.run_until([&] { return outcome->has_value(); });
  return std::move(*outcome).value_or(ErrorCode::request_timed_out);
}

bool Machine::poll_until(const std::function<bool()>& done, Duration limit,
                         Duration interval) const {
  const Time deadline = loop.now() + limit;
  while (!done()) {
    if (loop.now() >= deadline) return false;
    loop.run_until([] { return false; }, std::min(deadline, loop.now() + interval));
  }
  return true;
}

ChildStage::ChildStage(const RealStageOptions& options)
    : Machine{options},
      Stage(loop, loop, loop, where.first_broker, seed_from_system(), where.sink) {
  trace_clients();
}

NodeState ChildStage::state(const NodeName& node) const {
  const auto found = children_.find(node);
  if (found == children_.end() || found->second.process->exit_status()) return NodeState::down;
  return found->second.paused ? NodeState::paused : NodeState::running;
}

std::string ChildStage::failure(const NodeName& node) const {
  if (failures_.contains(node) || !children_.contains(node)) return Stage::failure(node);
  const Child& child = children_.at(node);
  if (child.told_to_end || state(node) != NodeState::down) return "";
  return "its process ended with status " + std::to_string(child.process->wait());
}

void ChildStage::start(const NodeName& node) {
  if (state(node) != NodeState::down) return;
  const Address listener = ports_[node].address();
  KeyValues settings = node_settings(node, listener);
  settings["log.dirs"] = path(node);
  const Channel::Options observer{"minikafka-observer", {1ms, 1ms}};
  children_[node] = {
      std::make_unique<ChildProcess>(command_for(node, std::move(settings))),
      std::make_unique<Channel>(Runtime{loop, loop, random_, no_events_}, listener, observer)};
  failures_.erase(node);
  proxy().route(node, listener);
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
  if (signal == Signal::kill) proxy().route(node, std::nullopt);
}

bool ChildStage::controller_answers() {
  return static_cast<bool>(
      call_and_wait(loop, *children_.at(controller_name).observer, FetchMetadataRequest{}));
}

std::optional<BrokerBelief> ChildStage::ask(BrokerId broker, const TopicPartition& partition) {
  if (state(node_name(broker)) != NodeState::running) return std::nullopt;
  Channel& observer = *children_.at(node_name(broker)).observer;
  const auto metadata = call_and_wait(
      loop, observer, MetadataRequest{std::vector<TopicName>{{partition.topic}}, false});
  if (!metadata || metadata->topics.empty()) return std::nullopt;
  const auto* known =
      find_by(metadata->topics[0].partitions, &MetadataResponse::Partition::index, partition.index);
  if (known == nullptr) return std::nullopt;

  BrokerBelief belief{known->leader, known->leader_epoch, known->isr};
  if (belief.leader != broker) return belief;

  // A fetch is the one request that reports the watermark even when a new leader's may be behind.
  const ListOffsetsRequest::Partition first{.index = partition.index,
                                            .timestamp = ListOffsetsRequest::earliest};
  const auto start =
      call_and_wait(loop, observer, ListOffsetsRequest{.topics = {{partition.topic, {first}}}});
  if (!start) return std::nullopt;
  const FetchRequest::Partition from{.index = partition.index,
                                     .fetch_offset = entry_for(start, partition).offset};
  const auto fetched =
      call_and_wait(loop, observer, FetchRequest{.topics = {{partition.topic, {from}}}});
  const FetchResponse::Partition answer = entry_for(fetched, partition);
  if (answer.error != ErrorCode::none) return std::nullopt;
  belief.high_watermark = answer.high_watermark;
  belief.last_stable_offset = answer.last_stable_offset;
  return belief;
}

namespace {

// One process of this same program for each node. Each reports its events over a connection of its
// own, and exits if that connection ends.
class ProcessesStage final : public ChildStage {
 public:
  explicit ProcessesStage(const RealStageOptions& options) : ChildStage(options) {}

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return poll_until(done, limit, 2ms);
  }

  // Like a controller in this process, it has started or failed when this returns.
  void start(const NodeName& node) override {
    ChildStage::start(node);
    if (node != controller_name) return;
    run_until([&] { return state(node) != NodeState::running || controller_answers(); }, 30s);
  }

 private:
  ChildProcess::Options command_for(const NodeName& node, KeyValues settings) override {
    const bool routine = where.sink != nullptr && where.sink->wants_routine();
    ChildProcess::Options options{
        {own_executable(), node == controller_name ? "controller" : "broker"},
        {std::string(routine ? all_events_variable : notable_events_variable) + "=" +
         listener_->address().text()}};
    for (const auto& [key, value] : settings) {
      options.command.insert(options.command.end(), {"--set", key + "=" + value});
    }
    return options;
  }

  using Reporters = std::list<std::unique_ptr<Connection>>;
  void hang_up(Reporters::iterator reporter) { reporters_.erase(reporter); }

  void read_event(Reporters::iterator reporter) {
    (*reporter)->receive([this, reporter](std::optional<BytesView> frame) {
      std::optional<Event> event = frame ? decode_event(*frame) : std::nullopt;
      if (!event) return hang_up(reporter);
      const auto* failed = event->as<NodeFailed>();
      if (failed != nullptr) failures_[event->node] = failed->why;
      EventSink* const next = where.sink;  // To hang up destroys this callback.
      failed != nullptr ? hang_up(reporter) : read_event(reporter);
      if (next != nullptr) next->record(std::move(*event));
    });
  }

  Reporters reporters_;
  std::unique_ptr<Listener> listener_ = loop.listen({"127.0.0.1", 0}, [this](auto child) {
    read_event(reporters_.insert(reporters_.end(), std::move(child)));
  });
};

// What nodes in this process need besides.
struct SharedMachine : Machine {
  MemoryNetwork behind_proxy{loop, [] { return 0us; }};
  std::map<NodeName, FolderLock> locks;
};

// Every node in this process and on its one thread, with real sockets and files. The proxy owns the
// sockets and hands frames to the nodes through memory, so faults cost no extra hop.
class InProcessStage final : SharedMachine, public HostedStage {
 public:
  explicit InProcessStage(const RealStageOptions& options)
      : SharedMachine{{options}},
        HostedStage(loop, loop, behind_proxy, where.first_broker, seed_from_system(), where.sink) {
    trace_clients();
  }

  bool run_until(const std::function<bool()>& done, Duration limit) override {
    return poll_until(done, limit, where.look_interval);
  }

 private:
  void lock_folder(const NodeName& node) override { locks.try_emplace(node, path(node)); }
  Disk& node_disk(const NodeName& node) override { return disk_of(node); }
};

}  // namespace

std::unique_ptr<Stage> make_processes_stage(const RealStageOptions& options) {
  return std::make_unique<ProcessesStage>(options);
}

std::unique_ptr<Stage> make_in_process_stage(const RealStageOptions& options) {
  return std::make_unique<InProcessStage>(options);
}

}  // namespace minikafka
