#include "scenarios/engine/runner/runner.h"

namespace minikafka {
namespace {

void admit_program(RunContext& run, const Script& script, Program* program) {
  refuse_if((program_in(script) != nullptr) != (program != nullptr),
            program == nullptr
                ? script.name + " has a program, so it needs `run FILE -- COMMAND...`"
                : script.name + " has no \"program\" line to run that command");
  if (program == nullptr) return;
  run.program = program;
  program->seed = script.seed;
  run.observer.find_labels = label_finder(script);
  run.ledger.value_for = [program](const std::string& label) {
    return replace_all(program->record, "{label}", label);
  };
}

}  // namespace

void RunContext::tell(std::string who, std::string does, std::any facts) {
  acted = true;
  if (story.detail() == Story::Detail::outcome) return;
  Line told = *line;
  told.who = std::move(who);
  told.does = std::move(does);
  if (facts.has_value()) told.action.facts = std::move(facts);
  story.add(std::move(told));
}

NodeName RunContext::named(const NodeRef& node) {
  NodeName name = resolve(node, observer);
  if (!name.empty()) return name;
  if (node.leader_of) throw GiveUp{fmt::format("{} has no leader", *node.leader_of)};
  if (!node.coordinator_of.empty()) throw GiveUp{node.coordinator_of + " has no coordinator now"};
  return name;
}

std::vector<NodeName> RunContext::named(const std::vector<NodeRef>& nodes) {
  std::vector<NodeName> names;
  for (const NodeRef& node : nodes) add_once(names, named(node));
  return names;
}

std::vector<NodeName> RunContext::nodes() const {
  std::vector<NodeName> all = stage.servers();
  add_all(all, keys_of(clients));
  return all;
}

Snapshot RunContext::snapshot() {
  Snapshot all = observer.snapshot();
  for (Snapshot::Partition& partition : all.partitions) {
    for (const auto& [name, reader] : ledger.read) {
      if (reader.group.empty() || !reader.reads(partition.name.topic)) continue;
      const Offset offset = observer.committed(reader.group, partition.name).value_or(Offset());
      if (offset.known()) partition.committed[reader.group] = offset;
    }
  }
  return all;
}

bool RunContext::wait_for(const std::function<bool()>& done, Duration limit) {
  const auto look = [&] {
    story.time_passes();
    observer.keep_up();
    if (program != nullptr && clients.contains(program_name)) clients.at(program_name)->look();
    return done();
  };
  return done() || stage.run_until(look, limit);
}

void RunContext::wait_or_give_up(const std::function<bool()>& done, const std::string& otherwise) {
  if (wait_for(done, line_timeout)) return;
  throw GiveUp{fmt::format("after {}, {}", duration_text(line_timeout), otherwise)};
}

void RunContext::finish_lines(ScriptedClient& client) {
  const Duration limit = 2 * client.work_left() + line_timeout;
  if (wait_for([&] { return !client.has_lines_left(); }, limit)) return;
  throw GiveUp{fmt::format("after {}, a call has no outcome", duration_text(line_timeout))};
}

void RunContext::finish_work(ScriptedClient& client, const std::function<void(Task)>& call) {
  finish_lines(client);
  const auto finished = std::make_shared<bool>(false);  // The callback may come after we give up.
  call([finished] { *finished = true; });
  wait_or_give_up([&] { return *finished; }, "some of its records still have no outcome");
}

bool Runner::run(const Line& next) {
  const bool sets_up = next.is_setup() || next.purpose == Purpose::heading;
  if (!sets_up && stage.is_launched()) story.end_setup();
  line = &next;
  acted = false;
  observer.look_for_cleaning();  // A live cluster runs between lines too.
  try {
    next.action.perform(*this, next.action.facts);
    return true;
  } catch (const GiveUp& stuck) {
    story.add(Expectation{next.number, next.text, false, stuck.found});
    return false;
  }
}

Verdict Runner::verdict() {
  Verdict verdict = Judge(ledger).verdict();
  for (const auto& [name, client] : clients) {
    if (client->state() != NodeState::running) continue;
    for (const std::string& why : client->obstacles()) {
      verdict.stuck.push_back(fmt::format("{} is still waiting: {}.", name, why));
    }
  }
  return verdict;
}

Run run_script(Script script, Stage& stage, Story& story, Program* program) {
  const Line* narrow = find_by(script.lines, &Line::reach, Reach::simulator);
  if (narrow != nullptr && !stage.controls_power()) {
    throw InputError(fmt::format("{}:{}: only the simulator can run \"{}\"", script.name,
                                 narrow->number, narrow->text));
  }
  Run run{std::move(script)};
  Runner runner(stage, story);
  std::vector<const Line*> asked;
  admit_program(runner, run.script, program);
  std::set<int> acted;
  bool settled = false;
  for (const Line& line : run.script.lines) {
    if (line.as<action::Ask>() != nullptr) asked.push_back(&line);
    const bool only_looks =
        line.purpose == Purpose::expectation || line.purpose == Purpose::caption;
    if (!only_looks) settled = line.word() == "settle";
    const Time before = stage.clock().now();
    if (!runner.run(line)) run.stopped_at = line.number;
    if (runner.acted) acted.insert(line.number);
    if (line.purpose == Purpose::waiting) run.waits[line.number] = stage.clock().now() - before;
    if (run.stopped_at != 0) break;
  }
  // A verdict on a cluster in motion would call a record lost that is only on its way.
  if (!settled) runner.run({0, "settle", &settle, Purpose::repair});
  for (const auto& [name, client] : runner.clients) client->finish();
  report_unfired(runner, stage.faults().armed());
  for (const Line& line : run.script.lines) {
    if (!line.is_fault()) continue;
    const std::set<int>& fired =
        line.as<action::Arm>() != nullptr ? stage.faults().fired_lines() : acted;
    run.faults.push_back({line.number, line.text, fired.contains(line.number)});
  }

  if (story.wants_routine()) story.add(runner.snapshot());
  for (const Line* line : asked) {
    const action::Ask& ask = *line->as<action::Ask>();
    run.predictions.push_back({line->number, ask.text, runner.evaluator.describe(ask.question),
                               runner.evaluator.answer(ask.question)});
  }
  run.not_at_rest = runner.not_at_rest;
  run.verdict = runner.verdict();
  story.end();
  run.story = story.take();
  for (const Entry& entry : run.story) {
    if (const auto* expected = entry.as<Expectation>()) run.expectations.push_back(*expected);
    if (const auto* remark = entry.as<Remark>()) run.remarks.push_back(remark->text);
  }
  return run;
}

Run simulate(Script script, Story::Detail detail, StoryListener* listener, bool show_wire) {
  Story story(detail, listener);
  const std::unique_ptr<Stage> stage =
      make_simulated_stage(script.seed, detail == Story::Detail::outcome ? nullptr : &story);
  stage->faults().show_wire = show_wire;
  return run_script(std::move(script), *stage, story);
}

}  // namespace minikafka
