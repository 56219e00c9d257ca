// The words that send records, let time pass, and speak to the class.
#include "scenarios/engine/runner/scripted_application.h"
#include "scenarios/engine/runner/scripted_producer.h"
#include "scenarios/engine/runner/scripted_program.h"
#include "scenarios/engine/words/commands.h"

namespace minikafka {
namespace {

using Call = ScriptedProducer::Call;

// The name of a client that must not be down, and of one that must not be paused either.
NodeName live_client(Parser& line, Role role) {
  NodeName name = line.client({role});
  if (line.declared.clients.at(name).state != NodeState::down) return name;
  throw InputError(name + " is down at this point; put \"start " + name + "\" first");
}

NodeName running_client(Parser& line, Role role) {
  NodeName name = live_client(line, role);
  if (line.declared.clients.at(name).state != NodeState::paused) return name;
  throw InputError(name + " is paused at this point; put \"resume " + name + "\" first");
}

Action checkpoint(Parser& line) {
  return [name = running_client(line, Role::job)](RunContext& run) {
    auto& job = run.live<ScriptedApplication>(name);
    run.tell();
    job.checkpoint();
  };
}

// "1700000000" counts milliseconds from 1970. "-2h" and "+5m" count from the send.
void take_timestamp(const std::string& value, action::Send& send) {
  send.from_now = value.starts_with('-') || value.starts_with('+');
  send.timestamp = send.from_now ? to_millis(to_duration(value.substr(1), 24h * 3650))
                                 : to_number("timestamp", value, 0, std::int64_t{1} << 46);
  if (value.starts_with('-')) send.timestamp = -*send.timestamp;
}

std::string date_text(const action::Send& send) {
  if (!send.timestamp) return "";
  const std::chrono::milliseconds time(*send.timestamp);
  if (send.from_now) {
    return fmt::format(", with a timestamp that is {} {}", duration_text(abs(time)),
                       time < 0ms ? "old" : "in the future");
  }
  const std::chrono::year_month_day date{std::chrono::sys_days(floor<std::chrono::days>(time))};
  return fmt::format(", with the timestamp {}, which is in the year {}", time.count(),
                     static_cast<int>(date.year()));
}

void hand_over(RunContext& run, const action::Send& send) {
  if (run.program != nullptr && send.producer == program_name) {
    return run.live<ScriptedProgram>(program_name).send(send);
  }
  auto& client = run.live<ScriptedProducer>(send.producer);
  const std::string pace = send.every > 0us ? ", one every " + duration_text(send.every) : "";
  const bool is_news = send.labels.size() > most_records_told || send.timestamp;
  run.tell(is_news ? send.producer : "",
           "is asked to send " + name_values(send.labels) + pace + date_text(send));
  if (send.timestamp) run.observer.watch_cleaning(send.topic);
  client.add_line(send);
}

Action send(Parser& line) {
  const bool to_program = line.declared.program && line.at(program_name);
  action::Send send{live_client(line, to_program ? Role::program : Role::producer), line.topic()};
  refuse_if(to_program && (line.declared.program->role != Role::producer ||
                           !contains(line.declared.program->topics, send.topic)),
            "the program is no producer of " + send.topic);
  send.tombstone = !to_program && line.skip("none");
  if (!send.tombstone) send.labels = line.labels();
  for (const auto& [key, value] : line.settings()) {
    refuse_if(to_program && key != "every",
              "the program gets only values; the one option is every");
    refuse_if(!contains(send_options, key), "send has no option {}{}", in_quotes(key),
              did_you_mean(key, send_options));
    if (key == "every") send.every = to_duration(value, script_limits::time);
    if (key == "key") send.key = value;
    if (key == "keys") send.keys = to_number(key, value, 1, script_limits::records);
    if (key == "partition") send.partition = line.to_partition(send.topic, value);
    if (key == "timestamp") take_timestamp(value, send);
    if (key == "size") send.size = to_number(key, value, 1, script_limits::padded_bytes);
    if (key == "resends") send.resends = to_number(key, value, 0, script_limits::resends);
  }
  refuse_if(send.key && send.keys > 0, "give key or keys, not both");
  refuse_if(send.tombstone && !send.key,
            R"("none" sends a tombstone, which needs a key; a label "none" needs quotes)");
  if (send.tombstone) send.labels = {label_of(RecordView{*send.key})};
  line.declared.size.records += std::ssize(send.labels);
  line.declared.size.padded_bytes += send.size * std::ssize(send.labels);
  line.declared.size.time += send.every * std::ssize(send.labels);
  return {send, hand_over};
}

Action flush(Parser& line) {
  return [name = running_client(line, Role::producer)](RunContext& run) {
    auto& client = run.live<ScriptedProducer>(name);
    run.tell();
    run.finish_work(client, [&](Task on_flushed) { client.flush(std::move(on_flushed)); });
  };
}

Action close_producer(Parser& line) {
  const NodeName name = running_client(line, Role::producer);
  line.declared.clients.at(name).state = NodeState::down;
  return [name](RunContext& run) {
    auto& client = run.live<ScriptedProducer>(name);
    run.tell(name, "is asked to flush and close", action::Close{name});
    apply_to_client(run, NodeAction::stop, client);
  };
}

template <Call call>
Action transact(Parser& line) {
  const NodeName name = running_client(line, Role::producer);
  refuse_if(!line.declared.clients.at(name).has_coordinator,
            name + " has no transactions; give it a transactional.id");
  return [name, waits = !line.skip("&")](RunContext& run) {
    auto& client = run.live<ScriptedProducer>(name);
    run.tell();
    client.add_line(call);
    if (waits) run.finish_lines(client);
  };
}

Action wait(Parser& line) {
  if (line.at_digit()) {
    const action::Wait wait{line.take_duration()};
    line.declared.size.time += wait.duration;
    return {wait, perform};
  }
  line.choose("a duration or \"until\"", {"until"});
  const Condition condition = line.condition();
  return [condition, within = line.time_limit()](RunContext& run) {
    run.tell();
    if (run.wait_for([&] { return run.evaluator.holds(condition); }, within)) return;
    throw GiveUp{
        fmt::format("after {}, {}", duration_text(within), run.evaluator.describe(condition))};
  };
}

// Throws InputError unless an earlier line has a program that reads.
void take_reading_program(Parser& line) {
  live_client(line, Role::program);
  if (line.declared.program->role != Role::producer) return;
  throw InputError("this is for a program that is a consumer or a processor");
}

Action drain(Parser& line) {
  take_reading_program(line);
  return [limit = line.skip("for") ? line.take_duration() : script_limits::time](RunContext& run) {
    run.tell();
    run.live<ReadingProgram>(program_name).drain(limit);
  };
}

Action scale(Parser& line) {
  take_reading_program(line);
  return [count = line.take_number("the number of instances", 1, 5)](RunContext& run) {
    auto& program = run.live<ReadingProgram>(program_name);
    run.tell(program_name, "is scaled to " + count_of(count, "instance"));
    run.acted = program.scale(count);
  };
}

Action crash_loop(Parser& line) {
  take_reading_program(line);
  return [kills = line.take_number("the number of kills", 1, 1000)](RunContext& run) {
    run.acted = run.live<ReadingProgram>(program_name).crash_loop(kills);
  };
}

std::string variant_named(Parser& line) {
  if (line.declared.live || !line.skip("in")) return "";
  line.mentions.push_back({Mention::Of::variant, line.take("a variant's name").text});
  return line.mentions.back().name;
}

Action settle_down(Parser& line) {
  for (auto& [name, client] : line.declared.clients) {
    if (client.state == NodeState::paused) client.state = NodeState::running;
  }
  return &settle;
}

template <class Caption>
void show_caption(RunContext& run, const Caption& /*caption*/) {
  if (run.story.wants_routine() && run.stage.is_launched()) run.story.add(run.snapshot());
  run.tell();
}

void check_now(RunContext& run, const action::Expect& expect) {
  // The work of the user's program shows some time after the faults that harm it.
  const auto* records = std::get_if<RecordsAre>(&expect.condition);
  if (records != nullptr && records->is_about_readers() && run.has_reading_program()) {
    dynamic_cast<ReadingProgram&>(*run.clients.at(program_name)).come_to_rest();
  }
  const bool held = run.evaluator.holds(expect.condition);
  run.story.add(Expectation{run.line->number, run.line->text, held,
                            held ? "" : run.evaluator.describe(expect.condition)});
}

Action say(Parser& line) { return {action::Say{line.caption()}, show_caption}; }
Action note(Parser& line) {
  return {action::Note{variant_named(line), line.caption()}, show_caption};
}
Action ask(Parser& line) { return {action::Ask{line.caption(), line.question()}, show_caption}; }
Action plot(Parser& line) {
  const auto of = line.choose(R"("latency" or "throughput")", {"latency", "throughput"});
  return {action::Plot{static_cast<action::Plot::Of>(of), line.topic()}, only_state};
}
Action expect(Parser& line) {
  return {action::Expect{variant_named(line), line.condition()}, check_now};
}

}  // namespace

ScriptCommands work_words() {
  using enum Purpose;
  using enum Reach;
  return {
      {"checkpoint", "JOB", "Start a checkpoint, and go on at once.", work, at_once, checkpoint},

      {"send",
       "PRODUCER TOPIC LABEL...|none [key=K|keys=N] [partition=N] [every=DURATION] [resends=N] "
       "[timestamp=MS|-DURATION] [size=BYTES]",
       "Hand records to a producer, and go on at once.", work, at_once, send},
      {"flush", "PRODUCER", "Wait until each of its records has an outcome.", work, in_turn, flush},
      {"close", "PRODUCER", "Flush a producer, and end it.", work, in_turn, close_producer},
      {"begin", "PRODUCER [&]", "Open a transaction.", work, in_turn, transact<Call::begin>},
      {"commit", "PRODUCER [&]", "Commit it, and without & wait for the outcome.", work, in_turn,
       transact<Call::commit>},
      {"abort", "PRODUCER [&]", "Abort it, likewise.", work, in_turn, transact<Call::abort>},
      {"wait", "DURATION | until CONDITION [within DURATION]", "Let time pass.", waiting, in_turn,
       wait},
      {"drain", "program [for DURATION]", "Wait until your program has done or passed each input.",
       waiting, files, drain},
      {"scale", "program N", "Start or stop instances of your program, so that N run.", fault,
       files, scale},
      {"crash-loop", "program N", "Kill your program up to N times, at seeded moments of its work.",
       fault, files, crash_loop},
      {"settle", "", "Heal, resume, release, and wait until the cluster has settled.", repair,
       in_turn, settle_down},
      {"say", "\"TEXT\"", "A caption about what the script does.", caption, at_once, say},
      {"note", "[in VARIANT] \"TEXT\"", "A caption about an outcome.", caption, files, note},
      {"ask", "\"TEXT\" QUESTION", "A prediction, answered at the end.", caption, files, ask},
      {"plot", "latency|throughput TOPIC", "At the end, compare the producers of a topic.", caption,
       files, plot},
      {"expect", "[in VARIANT] CONDITION", "Check a condition now.", expectation, at_once, expect},
  };
}

}  // namespace minikafka
