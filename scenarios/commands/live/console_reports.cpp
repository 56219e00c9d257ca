// What the live cluster answers to `status` and `help`.
#include "scenarios/commands/live/console.h"

#include "scenarios/engine/words/commands.h"

namespace minikafka {
namespace {

std::string health(Stage& stage, const NodeName& node) {
  std::string text = state_word(stage.state(node));
  if (node == controller_name) return text;
  if (!stage.decisions().is_active(broker_named(node))) return text + ", fenced";
  return stage.state(node) == NodeState::running ? text : text + ", not yet fenced";
}

void print_partitions(Stage& stage, ReportWriter& out) {
  constexpr std::size_t most_rows = 60;
  Observer observer(stage);
  const std::vector<TopicPartition> partitions = observer.partitions();
  if (partitions.empty()) return out.line("No topics.");

  const std::vector<Table::Cell> head{"partition", "leader", "epoch",
                                      "replicas",  "ISR",    "high watermark"};
  Table table{.head = {{head, Style::faint}}};
  for (const TopicPartition& name : first_of(partitions, most_rows)) {
    const PartitionState state = observer.decided(name).value_or(PartitionState{});
    const std::optional<BrokerBelief> belief = observer.ask_leader(name);
    table.body.push_back(
        {{fmt::format("{}", name), state.leader.known() ? node_name(state.leader) : "none",
          std::to_string(state.leader_epoch.value), comma_list(state.replicas),
          comma_list(state.isr),
          belief ? std::to_string(belief->high_watermark.value) : "unknown"}});
  }
  out.table(table);
  if (partitions.size() > most_rows) {
    out.line(fmt::format("and {} more; `minikafka topics --describe` lists all",
                         partitions.size() - most_rows));
  }
}

ScriptCommands usable_commands() {
  const ScriptCommands own{
      {"status", "", "Show the nodes, the partitions and the faults in force."},
      {"cancel", "FAULT",
       "End one cut, isolate, delay, drop, hold or reject, written as `status` "
       "lists it. It also ends a line that is waiting."},
      {"verdict", "",
       "Show what became of each record that any client has sent. `find` lists them."},
      {"find", "TOPIC[/N] [lost|duplicated] [from OFFSET] [with TEXT]",
       "List a log, or the records that have gone wrong. TEXT is the rest of the "
       "line, and is looked for in keys and values."},
      {"show", "TOPIC/N OFFSET [epoch E]", "Show one record, and tell its story."},
      {"traffic", "TOPIC RATE [acks=all|1|0]",
       "Write that many records a second, until the rate is set to 0."},
      {"members", "TOPIC COUNT|more|fewer", "Keep that many consumers in a group that reads it."},
      {"help", "[COMMAND]", "List the commands, or explain one."},
      {"quit", "", "Shut the cluster down."},
  };
  auto commands = filtered(script_commands(), [](auto& each) { return each.reach < Reach::files; });
  add_all(commands, own);
  return commands;
}

}  // namespace

Texts live_commands() { return transformed(usable_commands(), &ScriptCommand::word); }

void print_status(LocalCluster& cluster, ReportWriter& out) {
  Stage& stage = cluster.stage();
  const Texts addresses = cluster.addresses();
  for (const NodeName& node : cluster.nodes()) {
    const BrokerId id = broker_named(node);
    out.line(fmt::format("{:<11} {:<21} {}", node_title(node),
                         id.known() ? addresses.at(id.value - 1) : "", health(stage, node)));
    if (const std::string why = stage.failure(node); !why.empty()) out.line("  because " + why);
  }
  out.gap();
  print_partitions(stage, out);
  out.gap();

  const std::vector<FaultInForce> faults = faults_in_force(stage.faults());
  if (faults.empty()) out.line("No network faults.");
  for (const FaultInForce& fault : faults) out.paragraph("fault: ", fault.text);
}

void print_help(const std::string& command, ReportWriter& out) {
  if (!command.empty()) require_name(live_commands(), command, "command");
  const std::size_t margin = std::ranges::max(live_commands(), {}, display_width).size() + 1;
  for (const ScriptCommand& each : usable_commands()) {
    if (command.empty() || each.word == command) {
      out.paragraph(pad(each.word, margin), each.usage.empty() ? each.help : each.usage);
    }
    if (each.word == command && !each.usage.empty()) out.paragraph(pad("", margin), each.help);
  }
  if (!command.empty()) return;
  out.gap();
  out.paragraph("",
                "A NODE is a broker's number, controller, leader of TOPIC/N, or any program's "
                "client.id. Try \"drop produce response\", or \"help drop\".");
}

}  // namespace minikafka
