// The lines that break things.
#include "common/base/result.h"
#include "scenarios/engine/script/commands.h"

namespace minikafka {
namespace {

using Kind = action::NodeFault::Kind;
using FrameAction = MessageFault::Action;

template <Kind kind>
Action node_fault(Parser& line) {
  action::NodeFault fault{kind, line.nodes()};
  if ((kind == Kind::crash || kind == Kind::pause) && line.skip("at")) {
    return strike_at(fault, line);
  }
  for (const NodeRef& node : fault.nodes) {
    const bool server =
        node.name.empty() || node.name == controller_name || broker_named(node.name).known();
    if (server || kind == Kind::isolate) continue;
    if (kind == Kind::sync) throw InputError(node.name + " is a client, and has nothing to sync");
    if (!line.cast.clients.contains(node.name)) {
      throw InputError(in_quotes(node.name) +
                       " is not a broker or a client started here; another program's client can "
                       "only be reached through the network, as with \"isolate\"");
    }
  }
  return fault;
}

Action cut(Parser& line) {
  action::Cut cut{line.nodes()};
  line.require("from");
  cut.those = line.nodes();
  return cut;
}

Action delay(Parser& line) {
  const NodeRef from = line.node();
  line.require("to");
  return action::Delay{from, line.node(), line.take_duration()};
}

template <FrameAction what>
Action message_fault(Parser& line) {
  action::Arm arm{{what}};
  MessageFault& fault = arm.fault;
  if (what != FrameAction::hold && line.at_number()) {
    fault.count = line.take_number("the number of frames", 1, INT32_MAX);
  }
  fault.api_key = line.api();
  if (what == FrameAction::reject) {
    if (!can_reject(fault.api_key)) {
      throw InputError("requests of this API cannot be rejected; try \"drop\"");
    }
    line.require("request");
  } else if (line.choose(R"("request" or "response")", {"request", "response"}) == 1) {
    fault.direction = Direction::response;
  }
  const bool from_first = line.skip("from");
  if (from_first) arm.from = line.node();
  if (line.skip("to")) arm.to = line.node();
  if (!from_first && line.skip("from")) arm.from = line.node();
  if (arm.from.name == controller_name || arm.to.name == controller_name) {
    throw InputError("message faults never match the controller's traffic; try \"cut\"");
  }
  if (what == FrameAction::reject) {
    line.require("with");
    fault.error = line.error();
    if (fault.error == ErrorCode::none) throw InputError("a rejection needs an error, not NONE");
  }
  return arm;
}

Action heal(Parser& /*line*/) { return action::Heal{}; }

Action release(Parser& line) {
  return line.done() ? action::Release{} : action::Release{line.api()};
}

}  // namespace

ScriptCommands fault_commands() {
  return {
      {"crash", "NODE... | APPLICATION at POINT [LABEL] [within DURATION]",
       "kill -9: memory is gone, written files survive.", node_fault<Kind::crash>},
      {"power-off", "NODE...", "A crash that also loses every byte not synced. Simulator only.",
       node_fault<Kind::power_off>, ScriptCommand::Where::in_files},
      {"sync", "NODE...", "The operating system writes its cache back. Simulator only.",
       node_fault<Kind::sync>, ScriptCommand::Where::in_files},
      {"stop", "NODE...", "Controlled shutdown, waiting for the exit.", node_fault<Kind::stop>},
      {"start", "NODE...", "Start again from disk, without waiting.", node_fault<Kind::start>},
      {"pause", "NODE... | APPLICATION at POINT [LABEL] [within DURATION]",
       "Freeze, as in a long garbage collection.", node_fault<Kind::pause>},
      {"resume", "NODE...", "Go on after a pause.", node_fault<Kind::resume>},
      {"cut", "NODE... from NODE...", "Silence between two sets of nodes, both ways.", cut},
      {"isolate", "NODE...", "Silence between a node and all others.", node_fault<Kind::isolate>},
      {"delay", "NODE to NODE DURATION", "Latency, one way.", delay},
      {"heal", "", "End all cuts, isolations and delays.", heal},
      {"drop", "[N] API request|response [from NODE] [to NODE]",
       "Swallow the next matching frame, and reset its connection.",
       message_fault<FrameAction::drop>},
      {"hold", "API request|response [from NODE] [to NODE]",
       "Make the next matching frame wait, with all behind it.", message_fault<FrameAction::hold>},
      {"release", "[API]", "Let held frames go.", release},
      {"reject", "[N] API request [from NODE] [to NODE] with ERROR",
       "Answer the next matching request with an error, without its reaching the broker.",
       message_fault<FrameAction::reject>},
  };
}

}  // namespace minikafka
