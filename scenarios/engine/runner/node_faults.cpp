// Faults of nodes: on the stage, and among the script's own clients. Each enters the story before
// it acts, so that a cause comes before its effects.
#include "scenarios/engine/runner/scripted_application.h"
#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {
namespace {

std::string node_fault_text(NodeAction kind, const std::vector<NodeName>& nodes,
                            const RunContext& run) {
  const auto say = [&](const char* of_one, const char* of_several) {
    return nodes.size() == 1 ? of_one : of_several;
  };
  switch (kind) {
    case NodeAction::crash:
      if (std::ranges::all_of(
              nodes, [&](auto& node) { return is_server(node) && !run.to_wipe.contains(node); })) {
        return say("crashes: its memory is gone, its files remain",
                   "crash: their memory is gone, their files remain");
      }
      return say("crashes, and all that it held in memory is gone",
                 "crash, and all that they held in memory is gone");
    case NodeAction::power_off:
      return say("loses power, and loses all that was not synced to disk",
                 "lose power, and lose all that was not synced to disk");
    case NodeAction::sync:
      return say("has its files written to disk by the operating system",
                 "have their files written to disk by the operating system");
    case NodeAction::stop: return say("is asked to shut down", "are asked to shut down");
    case NodeAction::start:
      if (nodes == std::vector{program_name}) return "gets a new instance";
      return say("starts again", "start again");
    case NodeAction::pause: return say("is paused", "are paused");
    case NodeAction::resume: return say("resumes", "resume");
    case NodeAction::wipe:
      return say("loses its disk, and will start with an empty one",
                 "lose their disks, and will start with empty ones");
    case NodeAction::fill:
      return say("has no more room on its disk", "have no more room on their disks");
    case NodeAction::isolate: break;
  }
  return say("is cut off from every other node", "are cut off from every other node");
}

bool run_to_point(RunContext& run, const action::FaultAtPoint& fault) {
  auto& application = run.live<ScriptedApplication>(fault.application);
  const auto awaited = std::make_shared<action::FaultAtPoint>(fault);
  application.freeze_at(awaited);  // Also Ctrl-C ends that, after which a live cluster goes on.
  const bool reached =
      run.wait_for([&] { return application.state() == NodeState::paused; }, fault.within);
  if (reached) application.resume();  // No time passes before the fault, so it is still there.
  return reached;
}

void apply_to_server(RunContext& run, NodeAction kind, const NodeName& node) {
  switch (kind) {
    case NodeAction::crash: return run.stage.crash(node);
    case NodeAction::power_off: run.stage.crash(node); return run.stage.lose_power(node);
    case NodeAction::sync: return run.stage.sync(node);
    case NodeAction::stop:
      run.stage.stop(node);
      return run.wait_or_give_up([&] { return run.stage.state(node) == NodeState::down; },
                                 node_title(node) + " has not finished shutting down");
    case NodeAction::start: return run.stage.start(node);
    case NodeAction::pause: return run.stage.pause(node);
    case NodeAction::resume: return run.stage.resume(node);
    case NodeAction::wipe: return void(run.to_wipe.insert(node));
    case NodeAction::fill: return run.stage.set_full(node, true);
    case NodeAction::isolate: break;
  }
}

void wipe_if_due(RunContext& run, const NodeName& node) {
  if (run.state(node) == NodeState::down && run.to_wipe.erase(node) > 0) run.stage.wipe(node);
}

}  // namespace

std::string titles(const std::vector<NodeName>& nodes) {
  const BrokerIds brokers = without(transformed(nodes, broker_named), BrokerId());
  Texts names;
  if (!brokers.empty()) names.push_back(brokers_text(brokers));
  for (const NodeName& node : nodes) {
    if (node == controller_name) names.push_back("the " + node);
    if (!is_server(node)) names.push_back(node);
  }
  return join(names, " and ");
}

void perform(RunContext& run, const action::NodeFault& fault) {
  const bool suits_any_state =
      contains(std::array{NodeAction::power_off, NodeAction::sync, NodeAction::isolate,
                          NodeAction::wipe, NodeAction::fill},
               fault.kind);
  std::vector<NodeName> nodes;
  for (const NodeName& node : run.named(fault.nodes)) {
    const NodeState state = run.state(node);
    const bool adds_instance = fault.kind == NodeAction::start && node == program_name &&
                               run.has_reading_program() && state == NodeState::paused;
    if (suits_any_state || adds_instance || fault.state_after(state) != state) {
      nodes.push_back(node);
    } else {
      run.remark("does nothing to " + node_title(node) + ", which is " + state_word(state) + ".");
    }
  }
  if (nodes.empty()) return;

  const auto named = transformed(nodes, [](const NodeName& node) { return NodeRef{node}; });
  run.tell(nodes.size() == 1 ? node_title(nodes[0]) : titles(nodes),
           node_fault_text(fault.kind, nodes, run), action::NodeFault{fault.kind, named});
  for (const NodeName& node : nodes) {
    if (fault.kind == NodeAction::crash || fault.kind == NodeAction::power_off) {
      run.stage.faults().lose_held_responses(node);
    }
    if (fault.kind == NodeAction::isolate) {
      run.stage.faults().isolate(node);
    } else if (run.clients.contains(node)) {
      apply_to_client(run, fault.kind, *run.clients.at(node));
      if (fault.kind == NodeAction::power_off) run.ledger.disks[node].lose_power();
    } else {
      wipe_if_due(run, node);  // It may have stopped by itself.
      apply_to_server(run, fault.kind, node);
      wipe_if_due(run, node);
    }
  }
}

void perform(RunContext& run, const action::FaultAtPoint& fault) {
  const bool of_program = run.program != nullptr && fault.application == program_name;
  const bool reached =
      of_program ? run.live<ScriptedProgram>(program_name).run_to(fault) : run_to_point(run, fault);
  // A program that never gets ahead of its work is a good one.
  if (!reached && fault.point != Point::ahead) {
    run.story.add(
        Remark{fmt::format("{} has not come to the point \"{}\" within {}.", fault.application,
                           enum_word(fault.point), duration_text(fault.within))});
  }
  perform(run, action::NodeFault{fault.kind, {{fault.application}}});
  // A trial must not count as passed.
  if (of_program && !reached && fault.point != Point::ahead) run.acted = false;
}

void apply_to_client(RunContext& run, NodeAction kind, ScriptedClient& client) {
  if (kind == NodeAction::start) return client.start();
  if (kind == NodeAction::pause) return client.pause();
  if (kind == NodeAction::resume) return client.resume();
  if (kind == NodeAction::stop) {
    client.was_stopped = true;
    run.finish_work(client, [&](Task on_closed) { client.close(std::move(on_closed)); });
  }
  client.crash();
}

std::vector<FaultInForce> faults_in_force(const Faults& faults) {
  std::vector<FaultInForce> all;
  for (const LinkFault& link : faults.links()) {
    all.push_back({link.text(), "cancel " + link.text()});
  }
  for (const NodeName& node : faults.full_disks) all.push_back({"fill " + node, "heal"});
  for (const MessageFault& fault : faults.armed()) {
    all.push_back({fault.text + " (waiting for " + count_of(fault.count, "frame") + ")",
                   "cancel " + fault.text});
  }
  for (const Api& api : all_apis()) {
    if (!faults.holds_frame(api.key)) continue;
    all.push_back(
        {fmt::format("a frame is being held: {}", api.name), fmt::format("release {}", api.name)});
  }
  return all;
}

}  // namespace minikafka
