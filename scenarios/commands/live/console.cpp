#include "scenarios/commands/live/console.h"

#include "common/settings/small_cluster.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

// A line as it was listed, or as it was typed again, perhaps through a shell.
Texts bare_words(std::string_view text) {
  std::string bare = printable(text);
  std::erase(bare, '"');
  return split(bare, ' ');
}

}  // namespace

Console::Console(LocalCluster& cluster, TextPage& narration)
    : cluster_(cluster), narrator_(narration) {
  const LocalCluster::Options& options = cluster.options();
  run_.broker_settings =
      Settings(Scope::broker, fitted_to_brokers(options.brokers, options.settings));
  story_.end_setup();
  cluster_.send_events_to(&story_);
  if (!options.advertised_host) return;
  run_.stage.faults().rewrite = [this](FrameInfo& response) {
    if (is_outside(response.to, run_.ledger) && !SteadyClients::is_one(response.to)) {
      cluster_.advertise(response);
    }
  };
}

Console::~Console() {
  run_.stage.faults().rewrite = nullptr;
  cluster_.send_events_to(nullptr);
}

Console::Answer Console::run_line(std::string_view line, ReportWriter& reply,
                                  std::function<bool()> keep_waiting) {
  Answer answer;
  TextPage story(answer.story);
  Narrator line_narrator(story);
  running_.push_back({std::string(line), std::move(keep_waiting), line_narrator, answer});
  page_.waiting_line = running_.front().text;
  const Line* waiting = run_.line;
  const auto end_as = [&](Answer::Outcome outcome, std::string_view why) {
    answer.outcome = outcome;
    for (const std::string& each : lines_in(why)) answer.why += printable(each) + "\n";
  };
  try {
    if (!dispatch(line, reply)) end_as(Answer::Outcome::failed, "");
  } catch (const InputError& mistake) {
    end_as(Answer::Outcome::refused, mistake.what());
  } catch (const DiskError& unreadable) {  // We looked into the folder of a damaged broker.
    end_as(Answer::Outcome::failed, unreadable.what());
  } catch (const Failed& failed) {
    end_as(Answer::Outcome::failed, failed.why);
  }
  run_.line = waiting;
  running_.pop_back();
  if (running_.empty()) page_.waiting_line.clear();
  line_narrator.flush();
  narrator_.flush();
  return answer;
}

bool Console::must_take_turn(std::string_view text) const try {
  if (running_.empty()) return false;
  const std::optional<Line> line = ScriptReader(reader_).read(text);
  if (!line) return false;
  if (line->reach != Reach::at_once || line->as<action::FaultAtPoint>() != nullptr) return true;
  const auto* fault = line->as<action::NodeFault>();
  if (fault == nullptr) return false;
  // The waiting line may be in the middle of a call to one of the prompt's own clients.
  const auto is_own = [&](const NodeRef& node) {
    return reader_.declared().clients.contains(node.name);
  };
  return fault->kind != NodeAction::isolate && !running_.front().only_waits &&
         std::ranges::any_of(fault->nodes, is_own);
} catch (const InputError&) {
  return false;  // It is a mistake, or one of the console's own commands.
}

void Console::cancel(std::string_view text) {
  const Texts wanted = bare_words(text);
  refuse_if(wanted.empty(), "name a fault, as `status` lists it\nusage: cancel FAULT");
  if (running_.size() > 1 && bare_words(running_.front().text) == wanted) {
    running_.front().cancelled = true;
    return;
  }
  Faults& faults = run_.stage.faults();
  Texts in_force = transformed(faults.links(), &LinkFault::text);
  for (const MessageFault& fault : faults.armed()) in_force.push_back(fault.text);
  const auto found = std::ranges::find(in_force, wanted, bare_words);
  if (in_force.empty()) throw Failed{"There is no fault to cancel."};
  if (found == in_force.end()) {
    throw Failed{"No such fault is in force. These lines would end one:\n  cancel " +
                 join(in_force, "\n  cancel ")};
  }
  Events("network", &story_).emit(NotedFault{"ends the fault \"" + *found + '"'});
  faults.cancel(*found);
}

bool Console::dispatch(std::string_view text, ReportWriter& reply) {
  const Texts words = split(lower_case(text), ' ');
  const std::string command = words.empty() ? "" : words[0];
  const std::string_view rest = text.substr(std::min(command.size(), text.size()));
  const bool stands_alone = command == "status" || command == "verdict" || command == "quit";
  refuse_if(stands_alone && words.size() > 1, "{} takes no more words", command);
  const std::map<std::string, Task> own{
      {"help", [&] { print_help(words.size() > 1 ? words[1] : "", reply); }},
      {"status", [&] { print_status(cluster_, reply); }},
      {"verdict", [&] { print_verdict(Judge(run_.ledger).verdict_on_records(), reply); }},
      {"find", [&] { page::find_records(run_.ledger, rest, reply); }},
      {"show", [&] { page::show_record(run_.ledger, rest, reply); }},
      {"traffic", [&] { steady_.set_traffic(rest); }},
      {"members", [&] { steady_.set_members(rest); }},
      {"cancel", [&] { cancel(rest); }},
      {"quit", [&] { told_to_quit_ = true; }}};
  if (own.contains(command)) {
    own.at(command)();
  } else if (const std::optional<Line> line = reader_.read(text)) {
    running_.back().only_waits = line->purpose == Purpose::waiting;
    return run_.run(*line);
  }
  return true;
}

Texts Console::completions(std::string_view before) const {
  if (trim(before).empty() || trim(before) == "help") return live_commands();
  Texts words = reader_.vocabulary();
  add_all(words, keys_of(run_.stage.decisions().topics));
  return words;
}

void Console::hear(const Entry& entry) {
  narrator_.hear(entry);
  page_.hear(entry);
  for (const RunningLine& line : running_) line.narrator.hear(entry);
  if (const auto* expected = entry.as<Expectation>(); expected != nullptr && !expected->held) {
    running_.back().answer.outcome = Answer::Outcome::failed;
    running_.back().answer.found = "This failed, because " + printable(expected->found) + "\n";
  }
}

void Console::time_passes(Duration now) {
  static_cast<void>(story_.take());  // A live story has no end, so none of it is kept.
  narrator_.time_passes(now);
  for (const RunningLine& line : running_) line.narrator.time_passes(now);
  try {
    records_.keep_up();
    page_.time_passes(now);
  } catch (const DiskError&) {  // NOLINT(bugprone-empty-catch): whoever asks about it is told.
  }
  if (running_.size() != 1) return;
  const RunningLine& line = running_.front();
  if (!line.keep_waiting() || line.cancelled || told_to_quit_) throw Failed{"Gave up waiting."};
}

}  // namespace minikafka
