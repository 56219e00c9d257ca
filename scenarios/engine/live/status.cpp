#include "scenarios/engine/live/status.h"

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka {
namespace {

std::string health(Stage& stage, const NodeName& node) {
  std::string text = state_word(stage.state(node));
  if (node == controller_name) return text;
  if (!stage.decisions().is_active(broker_named(node))) return text + ", fenced";
  return stage.state(node) == Stage::State::running ? text : text + ", not yet fenced";
}

void print_partitions(Stage& stage, TextPage& page) {
  constexpr std::size_t most_rows = 60;
  Observer observer(stage);
  const std::vector<TopicPartition> partitions = observer.partitions();
  if (partitions.empty()) return page.line("No topics.");

  const auto row = [](std::string_view name, const auto&... cells) {
    return fmt::format("{} {:<7} {:<6} {:<12} {:<12} {}", pad(name, 20), cells...);
  };
  page.line(row("partition", "leader", "epoch", "replicas", "ISR", "high watermark"),
            TextPage::Style::faint);
  for (const TopicPartition& name :
       std::span(partitions).first(std::min(most_rows, partitions.size()))) {
    const PartitionState state = observer.decided(name).value_or(PartitionState{});
    const std::optional<BrokerBelief> belief = observer.ask_leader(name);
    page.line(row(fmt::format("{}", name), state.leader.known() ? node_name(state.leader) : "none",
                  state.leader_epoch, comma_list(state.replicas), comma_list(state.isr),
                  belief ? std::to_string(belief->high_watermark.value) : "unknown"));
  }
  if (partitions.size() > most_rows) {
    page.line(fmt::format("and {} more; `minikafka topics --describe` lists all",
                          partitions.size() - most_rows));
  }
}

ScriptCommands usable_commands() {
  ScriptCommands commands = script_commands();
  std::erase_if(commands, [](const ScriptCommand& command) {
    return command.where != ScriptCommand::Where::anywhere;
  });
  commands.push_back({"status", "", "Show the nodes, the partitions and the faults in force."});
  commands.push_back({"help", "[COMMAND]", "List the commands, or explain one."});
  commands.push_back({"quit", "", "Shut the cluster down."});
  return commands;
}

}  // namespace

void print_status(LocalCluster& cluster, TextPage& page) {
  Stage& stage = cluster.stage();
  const std::vector<Address> addresses = stage.bootstrap_servers();
  for (const NodeName& node : cluster.nodes()) {
    const BrokerId id = broker_named(node);
    page.line(fmt::format("{:<11} {:<21} {}", id.known() ? "broker " + node : node,
                          id.known() ? addresses.at(id.value - 1).text() : "",
                          health(stage, node)));
    if (const std::string why = stage.failure(node); !why.empty()) {
      page.line("  because " + printable(why));
    }
  }
  page.gap();
  print_partitions(stage, page);
  page.gap();

  std::vector<std::string> faults;
  for (const LinkFault& link : stage.faults().links()) faults.push_back(link.text());
  for (const MessageFault& fault : stage.faults().armed()) {
    faults.push_back(fault.text + " (waiting for " + count_of(fault.count, "frame") + ")");
  }
  if (stage.faults().holds_frame(std::nullopt)) faults.emplace_back("a frame is being held");
  if (faults.empty()) page.line("No network faults.");
  for (const std::string& fault : faults) page.paragraph("fault: ", fault);
}

void print_help(const std::string& command, TextPage& page) {
  if (!command.empty() && !contains(live_commands(), command)) {
    throw InputError("there is no command " + in_quotes(command) +
                     did_you_mean(command, live_commands()));
  }
  for (const ScriptCommand& each : usable_commands()) {
    if (command.empty() || each.word == command) {
      page.paragraph(pad(each.word, 10), each.usage.empty() ? each.help : each.usage);
    }
    if (each.word == command && !each.usage.empty()) page.paragraph(pad("", 10), each.help);
  }
  if (!command.empty()) return;
  page.gap();
  page.paragraph("",
                 "A NODE is a broker's number, controller, leader of TOPIC/N, or any program's "
                 "client.id. Try \"drop produce response\", or \"help drop\".");
}

std::vector<std::string> live_commands() {
  std::vector<std::string> words;
  for (const ScriptCommand& command : usable_commands()) words.push_back(command.word);
  return words;
}

}  // namespace minikafka
