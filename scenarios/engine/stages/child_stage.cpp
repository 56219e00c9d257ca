#include "scenarios/engine/stages/child_stage.h"

#include <csignal>

#include "common/protocol/controller.h"
#include "common/protocol/fetch.h"

namespace minikafka {
namespace {

constexpr Duration observer_patience = 2s;

}  // namespace

ChildStage::ChildStage(const RealStageOptions& options)
    : ProxiedStage(options.loop, options.loop, options.loop, options.first_broker,
                   seed_from_system(), options.sink),
      loop_(options.loop),
      folder_(options.folder),
      random_(seed_from_system()) {
  trace_clients();
}

Disk& ChildStage::node_disk(const NodeName& node) {
  return disks_.try_emplace(node, folder_ + "/" + node_folder(node)).first->second;
}

Stage::State ChildStage::state(const NodeName& node) const {
  const auto found = children_.find(node);
  if (found == children_.end() || found->second.process->exit_status()) return State::down;
  return found->second.paused ? State::paused : State::running;
}

std::string ChildStage::failure(const NodeName& node) const {
  const auto found = children_.find(node);
  if (found == children_.end()) return "";
  const Child& child = found->second;
  if (!child.failure.empty() || child.told_to_end || state(node) != State::down) {
    return child.failure;
  }
  return "its process ended with status " + std::to_string(child.process->wait());
}

std::vector<NodeName> ChildStage::unexpected_exits() const {
  std::vector<NodeName> nodes;
  for (const auto& [node, child] : children_) {
    if (!child.told_to_end && state(node) == State::down) nodes.push_back(node);
  }
  return nodes;
}

void ChildStage::start(const NodeName& node) {
  if (state(node) != State::down) return;
  const Address listener = ports_[node].address();
  KeyValues settings = node_settings(node, listener);
  settings["log.dirs"] = folder_ + "/" + node_folder(node);
  const Channel::Options observer{"minikafka-observer", {1ms, 1ms}};
  children_[node] = {
      std::make_unique<ChildProcess>(command_for(node, std::move(settings))),
      std::make_unique<Channel>(Runtime{loop_, loop_, random_, no_events_}, listener, observer)};
  proxy().route(node, listener);
}

void ChildStage::signal(const NodeName& node, int number) {
  if (state(node) == State::down) return;
  Child& child = children_.at(node);
  child.process->signal(number);
  child.told_to_end |= number == SIGTERM || number == SIGKILL;
  if (number == SIGSTOP || number == SIGCONT) child.paused = number == SIGSTOP;
}

void ChildStage::stop(const NodeName& node) { signal(node, SIGTERM); }
void ChildStage::pause(const NodeName& node) { signal(node, SIGSTOP); }
void ChildStage::resume(const NodeName& node) { signal(node, SIGCONT); }

void ChildStage::crash(const NodeName& node) {
  if (state(node) == State::down) return;
  signal(node, SIGKILL);
  children_.at(node).process->wait();
  proxy().route(node, std::nullopt);
}

template <class Request>
Result<typename Request::Response> ChildStage::call(Channel& observer, Request request) {
  using Outcome = Result<typename Request::Response>;
  // Shared, because an exception may leave this function while the request is still out.
  const auto outcome = std::make_shared<std::optional<Outcome>>();
  observer.call(std::move(request), observer_patience,
                [outcome](Outcome response) { outcome->emplace(std::move(response)); });
  loop_.run_until([&] { return outcome->has_value(); });
  return std::move(*outcome).value_or(ErrorCode::request_timed_out);
}

bool ChildStage::controller_answers() {
  return static_cast<bool>(call(*children_.at(controller_name).observer, FetchMetadataRequest{}));
}

// A fetch is the one request that reports the watermark even when a new leader's may be behind.
Result<FetchResponse::Partition> ChildStage::peek(Channel& observer,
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
  if (state(node_name(broker)) != State::running) return std::nullopt;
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
  const Result<FetchResponse::Partition> answer = peek(observer, partition);
  if (!answer) return std::nullopt;
  belief.high_watermark = answer->high_watermark;
  belief.last_stable_offset = answer->last_stable_offset;
  return belief;
}

}  // namespace minikafka
