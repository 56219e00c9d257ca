// The lines that break things, on the stage and among the script's own clients. Each enters the
// story before it acts, so that a cause comes before its effects.
#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {
namespace {

using Kind = action::NodeFault::Kind;

// A role such as `leader of orders` is looked up when its line runs.
NodeRef named(RunContext& run, const NodeRef& node) {
  const NodeName name = resolve(node, run.observer);
  if (name.empty() && node.leader_of) {
    throw GiveUp{fmt::format("{} has no leader", *node.leader_of)};
  }
  if (name.empty() && !node.coordinator_of.empty()) {
    throw GiveUp{node.coordinator_of + " has no coordinator now"};
  }
  return {name};
}

std::vector<NodeRef> named(RunContext& run, const std::vector<NodeRef>& nodes) {
  std::vector<NodeRef> names;
  for (const NodeRef& node : nodes) {
    const NodeRef name = named(run, node);
    if (std::ranges::count(names, name.name, &NodeRef::name) == 0) names.push_back(name);
  }
  return names;
}

bool run_to_point(RunContext& run, const action::FaultAtPoint& fault) {
  auto& application = run.live<ScriptedApplication>(fault.application);
  application.freeze_at(fault);
  bool reached = false;
  try {
    reached = run.wait_for([&] { return application.state() == NodeState::paused; }, fault.within);
  } catch (...) {
    application.freeze_at(std::nullopt);  // A live cluster goes on after Ctrl-C.
    throw;
  }
  application.freeze_at(std::nullopt);
  if (reached) application.resume();  // No time passes before the fault, so it is still there.
  return reached;
}

void apply_to_server(RunContext& run, Kind kind, const NodeName& node) {
  switch (kind) {
    case Kind::crash: return run.stage.crash(node);
    case Kind::power_off:
      if (run.stage.state(node) != NodeState::down) run.stage.crash(node);
      return run.stage.lose_power(node);
    case Kind::sync: return run.stage.sync(node);
    case Kind::stop:
      run.stage.stop(node);
      return run.wait_or_give_up([&] { return run.stage.state(node) == NodeState::down; },
                                 node_title(node) + " has not finished shutting down");
    case Kind::start: return run.stage.start(node);
    case Kind::pause: return run.stage.pause(node);
    case Kind::resume: return run.stage.resume(node);
    case Kind::isolate: break;
  }
}

}  // namespace

void perform(RunContext& run, const action::NodeFault& fault) {
  const bool suits_any_state =
      contains(std::array{Kind::power_off, Kind::sync, Kind::isolate}, fault.kind);
  action::NodeFault applied{fault.kind};
  for (const NodeRef& node : named(run, fault.nodes)) {
    const NodeState state = run.state(node.name);
    const bool adds_instance = fault.kind == Kind::start && node.name == program_name &&
                               run.program != nullptr && run.ledger.flows.contains(program_name) &&
                               state == NodeState::paused;
    if (suits_any_state || adds_instance || fault.state_after(state) != state) {
      applied.nodes.push_back(node);
    } else {
      run.story.add(Remark{fmt::format("\"{}\" does nothing to {}, which is {}.", run.line->text,
                                       node_title(node.name), state_word(state))});
    }
  }
  if (applied.nodes.empty()) return;

  run.tell(applied);
  for (const NodeRef& node : applied.nodes) {
    if (fault.kind == Kind::crash || fault.kind == Kind::power_off) {
      run.stage.faults().lose_held_responses(node.name);
    }
    if (fault.kind == Kind::isolate) {
      run.stage.faults().isolate(node.name);
    } else if (run.clients.contains(node.name)) {
      apply_to_client(run, fault.kind, *run.clients.at(node.name));
      if (fault.kind == Kind::power_off) run.ledger.disks[node.name].lose_power();
    } else {
      apply_to_server(run, fault.kind, node.name);
    }
  }
}

void perform(RunContext& run, const action::FaultAtPoint& fault) {
  const bool of_program = run.program != nullptr && fault.application == program_name;
  const bool reached =
      of_program ? run.live<ScriptedProgram>(program_name).run_to(fault) : run_to_point(run, fault);
  if (!reached) {
    run.story.add(
        Remark{fmt::format("{} has not come to the point \"{}\" within {}.", fault.application,
                           point_word(fault.point), duration_text(fault.within))});
  }
  perform(run, action::NodeFault{fault.kind, {{fault.application}}});
  if (of_program && !reached) run.acted = false;  // A trial must not count as passed.
}

void apply_to_client(RunContext& run, Kind kind, ScriptedClient& client) {
  if (kind == Kind::start) return client.start();
  if (kind == Kind::pause) return client.pause();
  if (kind == Kind::resume) return client.resume();
  if (kind == Kind::stop) {
    run.finish_work(client, [&](Task on_closed) { client.close(std::move(on_closed)); });
  }
  client.crash();
}

void perform(RunContext& run, const action::Cut& cut) {
  const action::Cut ends{named(run, cut.these), named(run, cut.those)};
  run.tell(ends);
  for (const NodeRef& one : ends.these) {
    for (const NodeRef& other : ends.those) {
      if (one.name != other.name) run.stage.faults().cut(one.name, other.name);
    }
  }
}

void perform(RunContext& run, const action::Delay& delay) {
  const action::Delay link{named(run, delay.from), named(run, delay.to), delay.latency};
  run.tell(link);
  run.stage.faults().delay(link.from.name, link.to.name, link.latency);
}

void perform(RunContext& run, const action::Poison& poison) {
  run.tell(poison);
  dynamic_cast<ScriptedApplication&>(*run.clients.at(poison.processor)).poison(poison.labels);
}

void perform(RunContext& run, const action::Heal& heal) {
  run.tell(heal);
  run.stage.faults().heal();
}

void perform(RunContext& run, const action::Arm& arm) {
  action::Arm armed{arm.fault, named(run, arm.from), named(run, arm.to)};
  armed.fault.from = armed.from.name;
  armed.fault.to = armed.to.name;
  armed.fault.text = run.line->text;
  armed.fault.line = run.line->number;
  run.armed_counts[run.line->text] = armed.fault.count;
  run.tell(armed);
  run.stage.faults().arm(armed.fault);
}

void perform(RunContext& run, const action::Release& release) {
  if (!run.stage.faults().holds_frame(release.api_key)) {
    run.story.add(Remark{fmt::format("\"{}\" finds no frame that is held.", run.line->text)});
  }
  run.tell(release);
  run.stage.faults().release(release.api_key);
}

void undo_faults(RunContext& run) {
  Faults& faults = run.stage.faults();
  report_unfired(run, faults.disarm_holds());
  if (!faults.links().empty()) perform(run, action::Heal{});

  std::vector<NodeRef> nodes{{controller_name}};
  for (const auto& [id, broker] : run.stage.decisions().brokers) nodes.push_back({node_name(id)});
  for (const auto& [name, client] : run.clients) nodes.push_back({name});
  std::erase_if(nodes,
                [&](const NodeRef& node) { return run.state(node.name) != NodeState::paused; });
  perform(run, action::NodeFault{Kind::resume, nodes});

  if (faults.holds_frame(std::nullopt)) perform(run, action::Release{});
}

void report_unfired(RunContext& run, const std::vector<MessageFault>& faults) {
  for (const MessageFault& fault : faults) {
    const std::int64_t fired = run.armed_counts[fault.text] - fault.count;
    run.story.add(Remark{fired > 0 ? fmt::format("\"{}\" caught only {}.", fault.text, fired)
                                   : fmt::format("\"{}\" caught no frame.", fault.text)});
  }
}

}  // namespace minikafka
