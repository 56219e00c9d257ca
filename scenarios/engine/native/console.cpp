#include "scenarios/engine/native/console.h"

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/narration/verdict_table.h"
#include "scenarios/engine/script/commands.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka {
namespace {

std::string health(Stage& stage, const NodeName& node) {
  std::string text = state_word(stage.state(node));
  if (node == controller_name) return text;
  if (!stage.decisions().is_active(broker_named(node))) return text + ", fenced";
  return stage.state(node) == NodeState::running ? text : text + ", not yet fenced";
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
  commands.push_back({"verdict", "", "Show what became of each record that any client has sent."});
  commands.push_back({"help", "[COMMAND]", "List the commands, or explain one."});
  commands.push_back({"quit", "", "Shut the cluster down."});
  return commands;
}

std::vector<std::string> live_commands() {
  std::vector<std::string> words;
  for (const ScriptCommand& command : usable_commands()) words.push_back(command.word);
  return words;
}

// The nodes, the partitions, and the faults in force.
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

// All commands in brief, or one in full.
void print_help(const std::string& command, TextPage& page) {
  if (!command.empty() && !contains(live_commands(), command)) {
    throw InputError("there is no command " + in_quotes(command) +
                     did_you_mean(command, live_commands()));
  }
  const std::size_t margin = std::ranges::max(live_commands(), {}, display_width).size() + 1;
  for (const ScriptCommand& each : usable_commands()) {
    if (command.empty() || each.word == command) {
      page.paragraph(pad(each.word, margin), each.usage.empty() ? each.help : each.usage);
    }
    if (each.word == command && !each.usage.empty()) page.paragraph(pad("", margin), each.help);
  }
  if (!command.empty()) return;
  page.gap();
  page.paragraph("",
                 "A NODE is a broker's number, controller, leader of TOPIC/N, or any program's "
                 "client.id. Try \"drop produce response\", or \"help drop\".");
}

TextPage page_into(std::string& text) {
  return {[&text](const std::string& line) { text += line + "\n"; }, false};
}

}  // namespace

Console::Console(LocalCluster& cluster, TextPage& narration)
    : cluster_(cluster),
      narrator_(narration),
      page_(cluster.stage(), cluster.options().brokers),
      checker_(cluster.options().brokers),
      runner_(cluster.stage(), story_, cluster.options().settings),
      wire_(cluster.stage().clock(), runner_.context().history, &story_) {
  cluster_.stage().faults().listener = &wire_;
  cluster_.send_events_to(&story_);
}

Console::~Console() {
  cluster_.stage().faults().listener = nullptr;
  cluster_.send_events_to(nullptr);
}

Console::Answer Console::run_line(std::string_view line, std::function<bool()> keep_waiting) {
  Answer answer;
  TextPage story = page_into(answer.story);
  TextPage reply = page_into(answer.reply);
  line_narrator_.emplace(story);
  keep_waiting_ = std::move(keep_waiting);
  all_held_ = true;
  try {
    if (!dispatch(line, reply) || !all_held_) answer.outcome = Answer::Outcome::failed;
  } catch (const InputError& mistake) {
    answer.outcome = Answer::Outcome::refused;
    for (const std::string& part : split(mistake.what(), '\n')) reply.line(part);
  } catch (const DiskError& unreadable) {  // We looked into the folder of a damaged broker.
    answer.outcome = Answer::Outcome::failed;
    reply.line(unreadable.what());
  } catch (const Interrupted&) {
    answer.outcome = Answer::Outcome::failed;
    reply.line("Gave up waiting.");
  }
  keep_waiting_ = nullptr;
  line_narrator_->flush();
  line_narrator_.reset();
  narrator_.flush();
  return answer;
}

bool Console::dispatch(std::string_view text, TextPage& reply) {
  const std::vector<std::string> words = split(lower_case(text), ' ');
  const std::string command = words.empty() ? "" : words[0];
  if (command == "help") {
    print_help(words.size() > 1 ? words[1] : "", reply);
  } else if ((command == "status" || command == "verdict" || command == "quit") &&
             words.size() > 1) {
    throw InputError(command + " takes no more words");
  } else if (command == "status") {
    print_status(cluster_, reply);
  } else if (command == "verdict") {
    RunContext& run = runner_.context();
    run.observer.cleaning.look_now();
    print_verdict(Judge(run.observer, run.history).verdict_on_records(), reply);
  } else if (command == "quit") {
    told_to_quit_ = true;
  } else if (const std::optional<Line> line = checker_.check(text)) {
    return runner_.run(*line);
  }
  return true;
}

void Console::catch_up() {
  story_.time_passes();
  static_cast<void>(story_.take());  // A live story has no end, so none of it is kept.
}

std::vector<std::string> Console::completions(std::string_view before) const {
  if (trim(before).empty() || trim(before) == "help") return live_commands();
  std::vector<std::string> words = checker_.vocabulary();
  for (const auto& [name, topic] : cluster_.stage().decisions().topics) words.push_back(name);
  return words;
}

void Console::hear(const Entry& entry) {
  narrator_.hear(entry);
  page_.hear(entry);
  if (line_narrator_) line_narrator_->hear(entry);
  if (const auto* check = entry.as<Check>()) all_held_ &= check->held;
}

void Console::time_passes(Duration now) {
  narrator_.time_passes(now);
  page_.time_passes(now);
  if (keep_waiting_ && !keep_waiting_()) throw Interrupted{};
}

}  // namespace minikafka
