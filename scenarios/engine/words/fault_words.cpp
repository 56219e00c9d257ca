// The words that break things. Each enters the story before it acts, so that a cause comes before
// its effects.
#include "scenarios/engine/runner/scripted_application.h"
#include "scenarios/engine/words/commands.h"

namespace minikafka {
namespace {

using FrameAction = MessageFault::Action;

const std::map<Role, std::vector<Point>> points_by_role{
    {Role::processor, {Point::read, Point::halfway, Point::saved, Point::sent}},
    {Role::program, {Point::read, Point::committing, Point::committed, Point::ahead}},
    {Role::job, {Point::pre_committed, Point::checkpointed}},
    {Role::service, {Point::charged}}};

Action fault_at_point(const action::NodeFault& fault, Parser& line) {
  const NodeName& name = fault.nodes.front().name;
  Declarations::Client* client = find_in(line.declared.clients, name);
  refuse_if(fault.nodes.size() > 1 || client == nullptr || !points_by_role.contains(client->role),
            "\"at\" follows the name of one processor, job or service");
  refuse_if(client->state != NodeState::running,
            name + " is not running at this point, so it would get nowhere");
  const Role role = client->role;
  const std::vector<Point>& points = points_by_role.at(role);
  const Texts words = transformed(points, enum_word<Point>);
  const std::string what = fmt::format("a {}'s point ({})", enum_word(role), join(words, ", "));

  action::FaultAtPoint at_point{fault.kind, name, points[line.choose(what, words)]};
  if (role != Role::job && !line.done() && !line.at("within")) {
    at_point.label = line.sent_label();
  }
  at_point.within = line.time_limit();
  client->state = fault.state_after(NodeState::running);
  return {at_point, perform};
}

template <NodeAction kind>
Action node_fault(Parser& line) {
  action::NodeFault fault{kind, line.nodes()};
  if ((kind == NodeAction::crash || kind == NodeAction::pause) && line.skip("at")) {
    return fault_at_point(fault, line);
  }
  for (const NodeRef& node : fault.nodes) {
    refuse_if(kind == NodeAction::wipe && node.name == controller_name,
              "there is only one controller, so no other could give its log back");
    if (node.name.empty() || is_server(node.name) || kind == NodeAction::isolate) continue;
    refuse_if(kind == NodeAction::sync || kind == NodeAction::wipe || kind == NodeAction::fill,
              node.name + " is a client, and has nothing to " + line.all()[0].text);
    Declarations::Client* client = find_in(line.declared.clients, node.name);
    refuse_if(client == nullptr,
              in_quotes(node.name) +
                  " is not a broker or a client started here; another program's client can "
                  "only be reached through the network, as with \"isolate\"");
    client->state = fault.state_after(client->state);
  }
  return {fault, perform};
}

void cut_links(RunContext& run, const action::Cut& cut) {
  const std::vector<NodeName> these = run.named(cut.these);
  const std::vector<NodeName> those = run.named(cut.those);
  run.tell("network", fmt::format("cuts {} off from {}", titles(these), titles(those)));
  for (const NodeName& one : these) {
    for (const NodeName& other : those) {
      if (one != other) run.stage.faults().cut(one, other);
    }
  }
}

Action cut_off(Parser& line) {
  action::Cut cut{line.nodes()};
  line.require("from");
  cut.those = line.nodes();
  return {cut, cut_links};
}

Action delay(Parser& line) {
  const NodeRef sender = line.node();
  line.require("to");
  const NodeRef receiver = line.node();
  return [=, latency = line.take_duration()](RunContext& run) {
    const NodeName from = run.named(sender);
    const NodeName to = run.named(receiver);
    run.tell("network", fmt::format("delays all that goes from {} to {} by {}", titles({from}),
                                    titles({to}), duration_text(latency)));
    run.stage.faults().delay(from, to, latency);
  };
}

std::string message_fault_text(const MessageFault& fault) {
  constexpr std::array verbs{"lose", "hold", "reject"};
  return fmt::format(
      "will {} the next {}{} {}{}{}{}", verbs.at(static_cast<int>(fault.action)),
      fault.count > 1 ? fmt::format("{} ", fault.count) : "", find_api(fault.api_key)->name,
      fault.direction == Direction::request ? "request" : "response", fault.count > 1 ? "s" : "",
      fault.from.empty() ? "" : " from " + node_title(fault.from),
      fault.to.empty() ? "" : " to " + node_title(fault.to));
}

void arm_fault(RunContext& run, const action::Arm& arm) {
  MessageFault fault = arm.fault;
  fault.from = run.named(arm.from);
  fault.to = run.named(arm.to);
  fault.text = run.line->text;
  fault.line = run.line->number;
  run.armed_counts[fault.text] = fault.count;
  run.tell("network", message_fault_text(fault));
  run.stage.faults().arm(fault);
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
    refuse_if(!can_reject(fault.api_key), "requests of this API cannot be rejected; try \"drop\"");
    line.require("request");
  } else if (line.choose(R"("request" or "response")", {"request", "response"}) == 1) {
    fault.direction = Direction::response;
  }
  const bool from_first = line.skip("from");
  if (from_first) arm.from = line.node();
  if (line.skip("to")) arm.to = line.node();
  if (!from_first && line.skip("from")) arm.from = line.node();
  refuse_if(arm.from.name == controller_name || arm.to.name == controller_name,
            "message faults never match the controller's traffic; try \"cut\"");
  if (what == FrameAction::reject) {
    line.require("with");
    fault.error = line.error();
    refuse_if(fault.error == ErrorCode::none, "a rejection needs an error, not NONE");
  }
  return {arm, arm_fault};
}

Action poison(Parser& line) {
  const NodeName name = line.client({Role::processor});
  return [name, labels = line.sent_labels()](RunContext& run) {
    run.tell(name, "will never be able to handle " + name_values(labels));
    dynamic_cast<ScriptedApplication&>(*run.clients.at(name)).poison(labels);
  };
}

// An operator's request may be refused. The script goes on, as the operator would.
void ask_cluster(RunContext& run, const std::string& does, const AdminCall& call) {
  run.tell("operator", does);
  const std::string error = call_admin(run, call);
  if (!error.empty()) run.remark("got " + error + ".");
  run.wait_for([] { return false; }, 200ms);  // The brokers hear of it after the operator.
}

Action alter(Parser& line) {
  const std::string topic = line.topic();
  const KeyValues settings = checked_settings(Scope::topic, line.settings());
  if (settings.empty()) throw UnfinishedLine("the line ends where a setting should follow");
  return [=](RunContext& run) {
    run.observer.watch_cleaning(topic);
    run.observer.look_for_cleaning();
    const auto text = [](const auto& each) { return each.first + "=" + each.second; };
    const std::string changes = join(transformed(settings, text), ", ");
    const std::string does = fmt::format("sets {} for the topic {}", changes, topic);
    ask_cluster(run, does, [&](AdminCore& admin, auto on_done) {
      admin.alter_configs(topic, {settings.begin(), settings.end()}, on_done);
    });
  };
}

Action elect(Parser& line) {
  using enum ElectLeadersRequest::Type;
  const TopicPartition partition = line.partition();
  return [partition, type = line.skip("unclean") ? unclean : preferred](RunContext& run) {
    const char* wish = type == unclean ? "any running replica" : "the preferred replica";
    ask_cluster(
        run, fmt::format("asks that {} lead {}", wish, partition),
        [&](AdminCore& admin, auto on_done) { admin.elect_leader(partition, type, on_done); });
  };
}

Action heal_all(Parser& /*line*/) { return &heal; }

Action release(Parser& line) {
  const auto api_key = line.done() ? std::nullopt : std::optional(line.api());
  return [api_key](RunContext& run) { release_frames(run, api_key); };
}

}  // namespace

ScriptCommands fault_words() {
  using enum Purpose;
  using enum Reach;
  return {
      {"crash", "NODE... | APPLICATION at POINT [LABEL] [within DURATION]",
       "kill -9: memory is gone, written files survive.", fault, at_once,
       node_fault<NodeAction::crash>},
      {"power-off", "NODE...", "A crash that also loses every byte not synced. Simulator only.",
       fault, simulator, node_fault<NodeAction::power_off>},
      {"sync", "NODE...", "The operating system writes its cache back. Simulator only.", repair,
       simulator, node_fault<NodeAction::sync>},
      {"wipe", "NODE...", "A broker's disk is empty at its next start.", fault, at_once,
       node_fault<NodeAction::wipe>},
      {"fill", "NODE...", "A broker's or the controller's disk is full, until heal.", fault,
       at_once, node_fault<NodeAction::fill>},
      {"alter", "TOPIC KEY=VALUE...", "Change a topic's settings.", fault, in_turn, alter},
      {"elect", "PARTITION [unclean]",
       "Elect the preferred replica; or, if there is no leader, any that runs.", fault, in_turn,
       elect},
      {"stop", "NODE...", "Controlled shutdown, waiting for the exit.", fault, in_turn,
       node_fault<NodeAction::stop>},
      {"start", "NODE...", "Start again from disk, without waiting.", repair, at_once,
       node_fault<NodeAction::start>},
      {"pause", "NODE... | APPLICATION at POINT [LABEL] [within DURATION]",
       "Freeze, as in a long garbage collection.", fault, at_once, node_fault<NodeAction::pause>},
      {"resume", "NODE...", "Go on after a pause.", repair, at_once,
       node_fault<NodeAction::resume>},
      {"cut", "NODE... from NODE...", "Silence between two sets of nodes, both ways.", fault,
       at_once, cut_off},
      {"isolate", "NODE...", "Silence between a node and all others.", fault, at_once,
       node_fault<NodeAction::isolate>},
      {"delay", "NODE to NODE DURATION", "Latency, one way.", fault, at_once, delay},
      {"poison", "PROCESSOR LABEL...", "The processor can never handle these records.", fault,
       at_once, poison},
      {"heal", "", "End all cuts, isolations, delays and full disks.", repair, at_once, heal_all},
      {"drop", "[N] API request|response [from NODE] [to NODE]",
       "Swallow the next matching frame, and reset its connection.", fault, at_once,
       message_fault<FrameAction::drop>},
      {"hold", "API request|response [from NODE] [to NODE]",
       "Make the next matching frame wait, with all behind it.", fault, at_once,
       message_fault<FrameAction::hold>},
      {"release", "[API]", "Let held frames go.", repair, at_once, release},
      {"reject", "[N] API request [from NODE] [to NODE] with ERROR",
       "Answer the next matching request with an error, without its reaching the broker.", fault,
       at_once, message_fault<FrameAction::reject>},
  };
}

}  // namespace minikafka
