// Applies a script's faults to the stage and to its own clients.
#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/runner/scripted_application.h"

namespace minikafka {
namespace {

using Kind = action::NodeFault::Kind;
using State = Stage::State;

bool can_strike(Kind kind, State state) {
  switch (kind) {
    case Kind::crash: return state != State::down;
    case Kind::stop:
    case Kind::pause: return state == State::running;
    case Kind::start: return state == State::down;
    case Kind::resume: return state == State::paused;
    default: return true;
  }
}

}  // namespace

State Runner::state(const NodeName& node) const {
  const auto client = clients_.find(node);
  return client != clients_.end() ? client->second->state() : stage_.state(node);
}

NodeRef Runner::named(const NodeRef& node) {
  const NodeName name = resolve(node, observer_);
  if (name.empty() && node.leader_of) {
    throw GiveUp{fmt::format("{} has no leader", *node.leader_of)};
  }
  if (name.empty() && !node.coordinator_of.empty()) {
    throw GiveUp{node.coordinator_of + " has no coordinator now"};
  }
  return {name};
}

std::vector<NodeRef> Runner::named(const std::vector<NodeRef>& nodes) {
  std::vector<NodeRef> names;
  for (const NodeRef& node : nodes) {
    const NodeRef name = named(node);
    if (std::ranges::count(names, name.name, &NodeRef::name) == 0) names.push_back(name);
  }
  return names;
}

void Runner::perform(const action::NodeFault& fault) {
  action::NodeFault struck{fault.kind};
  for (const NodeRef& node : named(fault.nodes)) {
    if (fault.kind == Kind::isolate || can_strike(fault.kind, state(node.name))) {
      struck.nodes.push_back(node);
    } else {
      story_.add(Remark{fmt::format("\"{}\" does nothing to {}, which is {}.", line_->text,
                                    node_title(node.name), state_word(state(node.name)))});
    }
  }
  if (struck.nodes.empty()) return;

  tell(struck);
  for (const NodeRef& node : struck.nodes) {
    if (fault.kind == Kind::crash || fault.kind == Kind::power_off) {
      stage_.faults().doom_held_responses(node.name);
    }
    if (fault.kind == Kind::isolate) {
      stage_.faults().isolate(node.name);
    } else if (clients_.contains(node.name)) {
      strike_client(fault.kind, *clients_.at(node.name));
      if (fault.kind == Kind::power_off) ledger_.disks[node.name].lose_power();
    } else {
      strike_server(fault.kind, node.name);
    }
  }
}

void Runner::perform(const action::StrikeAt& strike) {
  auto& application = live<ScriptedApplication>(strike.application);
  application.freeze_at(strike);
  bool reached = false;
  try {
    reached = wait_for([&] { return application.state() == State::paused; }, strike.within);
  } catch (...) {
    application.freeze_at(std::nullopt);  // A live cluster goes on after Ctrl-C.
    throw;
  }
  application.freeze_at(std::nullopt);
  if (reached) {
    application.resume();  // No time passes before the fault, so it is still at that point.
  } else {
    story_.add(
        Remark{fmt::format("{} has not come to the point \"{}\" within {}.", strike.application,
                           point_word(strike.point), duration_text(strike.within))});
  }
  perform(action::NodeFault{strike.kind, {{strike.application}}});
}

void Runner::strike_server(Kind kind, const NodeName& node) {
  switch (kind) {
    case Kind::crash: return stage_.crash(node);
    case Kind::power_off:
      if (stage_.state(node) != State::down) stage_.crash(node);
      return stage_.lose_power(node);
    case Kind::sync: return stage_.sync(node);
    case Kind::stop:
      stage_.stop(node);
      return insist([&] { return stage_.state(node) == State::down; },
                    node_title(node) + " has not finished shutting down");
    case Kind::start: return stage_.start(node);
    case Kind::pause: return stage_.pause(node);
    case Kind::resume: return stage_.resume(node);
    case Kind::isolate: break;
  }
}

void Runner::strike_client(Kind kind, ScriptedClient& client) {
  if (kind == Kind::start) return client.start();
  if (kind == Kind::pause) return client.pause();
  if (kind == Kind::resume) return client.resume();
  if (kind == Kind::stop) {
    finish_work(client, [&](Task on_closed) { client.close(std::move(on_closed)); });
  }
  client.crash();
}

void Runner::perform(const action::Cut& cut) {
  const action::Cut ends{named(cut.these), named(cut.those)};
  tell(ends);
  for (const NodeRef& one : ends.these) {
    for (const NodeRef& other : ends.those) {
      if (one.name != other.name) stage_.faults().cut(one.name, other.name);
    }
  }
}

void Runner::perform(const action::Delay& delay) {
  const action::Delay link{named(delay.from), named(delay.to), delay.latency};
  tell(link);
  stage_.faults().delay(link.from.name, link.to.name, link.latency);
}

void Runner::perform(const action::Heal& heal) {
  tell(heal);
  stage_.faults().heal();
}

void Runner::perform(const action::Arm& arm) {
  action::Arm armed{arm.fault, named(arm.from), named(arm.to)};
  armed.fault.from = armed.from.name;
  armed.fault.to = armed.to.name;
  armed.fault.text = line_->text;
  armed_counts_[line_->text] = armed.fault.count;
  tell(armed);
  stage_.faults().arm(armed.fault);
}

void Runner::perform(const action::Release& release) {
  if (!stage_.faults().holds_frame(release.api_key)) {
    story_.add(Remark{fmt::format("\"{}\" finds no frame that is held.", line_->text)});
  }
  tell(release);
  stage_.faults().release(release.api_key);
}

void Runner::undo_faults() {
  Faults& faults = stage_.faults();
  report_unfired(faults.disarm_holds());
  if (!faults.links().empty()) perform(action::Heal{});

  std::vector<NodeRef> nodes{{controller_name}};
  for (const auto& [id, broker] : stage_.decisions().brokers) nodes.push_back({node_name(id)});
  for (const auto& [name, client] : clients_) nodes.push_back({name});
  std::erase_if(nodes, [&](const NodeRef& node) { return state(node.name) != State::paused; });
  perform(action::NodeFault{Kind::resume, nodes});

  if (faults.holds_frame(std::nullopt)) perform(action::Release{});
}

void Runner::report_unfired(const std::vector<MessageFault>& faults) {
  for (const MessageFault& fault : faults) {
    const std::int64_t fired = armed_counts_[fault.text] - fault.count;
    story_.add(Remark{fired > 0 ? fmt::format("\"{}\" caught only {}.", fault.text, fired)
                                : fmt::format("\"{}\" never fired.", fault.text)});
  }
}

}  // namespace minikafka
