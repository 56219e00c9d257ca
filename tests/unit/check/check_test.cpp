#include <doctest/doctest.h>

#include "common/records/record.h"
#include "common/simulated/simulated_clock.h"
#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/ledger/wire_sends.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/reports/check_report.h"

namespace minikafka {
namespace {

// A client without an id, whose frames are shown to a tap.
struct UnnamedWriter {
  void connect() {
    NodeName name;
    connection = tap.opened(name);
  }
  void send(std::string_view value, Timestamp timestamp) {
    BatchBuilder batch;
    batch.add({.value = value, .timestamp = timestamp});
    const ProduceRequest request{.topics = {{"orders", {{0, {{batch.finish()}}}}}}};
    tap.arrived(connection,
                {.from = "unnamed", .version = 7, .frame = request_frame(request, 7, 1, "")}, 1);
  }
  void answer(std::int64_t offset, bool arrives) {
    const ProduceResponse response{{{"orders", {{.base_offset = Offset(offset)}}}}};
    const FrameInfo frame{.version = 7,
                          .direction = Direction::response,
                          .frame = response_frame<ProduceRequest>(response, 7, 1)};
    tap.arrived(connection, frame, 1);
    arrives ? tap.delivered(connection, frame, 1) : tap.closed(connection, true);
  }

  std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Observer observer{*stage};
  Ledger ledger{observer};
  Tap tap{stage->faults(), [](const NodeName& name) { return name == "unnamed"; }};
  WireSends sends_on_wire{tap, ledger, nullptr};
  Tap::ConnectionId connection = 0;
};

}  // namespace

TEST_CASE_FIXTURE(UnnamedWriter, "a lost answer promises nothing, and a retry is no new send") {
  connect();
  send("A", 1000);
  answer(0, false);
  const std::vector<SendOutcome>& sends = ledger.records().at(RecordId(0)).sends;
  CHECK(sends.at(0).producer == "unnamed");
  CHECK_FALSE(ledger.records().at(RecordId(0)).promised());

  connect();
  send("A", 1000);
  answer(1, true);
  REQUIRE(sends.size() == 1);
  CHECK(sends[0].promised());
  CHECK(sends[0].offset == Offset(1));

  send("A", 2000);
  CHECK(sends.size() == 2);
}

TEST_CASE("a label is found in a text only where it is whole") {
  const LabelFinder find = label_finder(
      parse_script("brokers 1\ntopic t\nproducer p\nsend p t A m1 m12 K100-1 K100-12", "labels"));
  CHECK(find(R"({"id":"m12"})") == Labels{"m12"});
  CHECK(find("Added A, and A again, and m1") == Labels{"A", "m1"});
  CHECK(find("receiptK100-12done") == Labels{"K100-12"});
  CHECK(find("Added K100-123").empty());
}

TEST_CASE("the trials take any topics' names, and share no label") {
  for (const action::AddProgram& program :
       {action::AddProgram{Role::producer, {"m1"}},
        action::AddProgram{Role::consumer, {"none", "orders"}},
        action::AddProgram{Role::processor, {"receipts"}, "to"}}) {
    const std::vector<ProgramTrial> trials = trials_for(program, {}, 7);
    CHECK(trials.at(0).name == "no-fault");
    std::map<std::string, std::string> owners;
    for (const ProgramTrial& trial : trials) {
      CHECK(program_in(trial.script)->topics == program.topics);
      CHECK(program_in(trial.script)->output == program.output);
      CHECK(std::ranges::any_of(trial.script.lines, &Line::is_fault) ==
            (trial.name != "no-fault" && trial.name != "aborted-input"));
      for (const Line& line : trial.script.lines) {
        const auto* send = line.as<action::Send>();
        if (send == nullptr) continue;
        CHECK(owners.try_emplace(send->labels[0], trial.name).first->second == trial.name);
      }
    }
  }
}

TEST_CASE("a trial is left out for a program that lacks what it needs") {
  const auto left_out = [](const SeenSettings& seen, bool has_effects) {
    Labels names;
    for (const ProgramTrial& trial : trials_for({Role::processor, {"in"}, "out"}, {}, 7)) {
      if (!why_not_applicable(trial, seen, has_effects).empty()) names.push_back(trial.name);
    }
    return join(names, " ");
  };
  CHECK(
      left_out({.transactions = true, .joins_group = true, .calls_service = true}, false).empty());
  CHECK(left_out({.acks = Acks::none}, true) ==
        "lost-ack crash-before-commit crash-after-commit coordinator-crash lost-end-txn held-work "
        "second-instance service-fails service-loses-answer commit-in-backlog slow-ack");
}

TEST_CASE("the trials can do without keys") {
  for (const ProgramTrial& trial : trials_for({Role::consumer, {"keys"}}, {1, false}, 7)) {
    for (const action::Send* send : actions_in<action::Send>(trial.script.lines)) {
      CHECK(send->topic == "keys");
      CHECK_FALSE((send->key || send->keys > 0));
    }
  }
}

TEST_CASE("a script cannot name a command, or run without one") {
  const std::string start = "brokers 1\ntopic t\nprogram consumer t";
  CHECK_THROWS_AS((void)parse_script(start + " rm", "mine"), InputError);
  CHECK_THROWS_AS((void)parse_script(start + "\nprogram producer t", "mine"), InputError);
  CHECK_THROWS_AS((void)parse_script(start + "\nsend program t A", "mine"), InputError);
  CHECK_THROWS_AS((void)simulate(parse_script(start, "mine")), InputError);
}

TEST_CASE("check takes the names that explore has for its claims") {
  CHECK(guarantee_named("no-loss").word() == "at-least-once");
  CHECK(guarantee_named("no-duplicates").word() == "at-most-once");
  CHECK(guarantee_named("effects-once").word() == "exactly-once");
  CHECK_THROWS_AS((void)guarantee_named("in-order"), InputError);
}

TEST_CASE("a claim holds only if no trial speaks against it") {
  CheckReport report{.rows = {{}}, .claim = guarantee_named("at-most-once")};
  CHECK(report.objection().empty());
  report.rows[0].result.breaches = {{"skipped"}};
  CHECK(report.guarantee() == "at-most-once");
  CHECK(report.objection().empty());
  report.rows[0].result.stalled = "it hangs";
  CHECK(report.guarantee() == "inconclusive");
  CHECK(report.objection() == "a trial stalled");
  report.rows[0].result = {.breaches = {{"phantom"}}};
  CHECK(report.objection() == "a trial refutes it");
  report.rows[0].result = {.breaches = {{"lost"}, {"duplicated"}}};
  CHECK(report.guarantee() == "none");
}

TEST_CASE("one trial can refute a guarantee, but shows none") {
  CheckReport report{.rows = {{}}, .claim = guarantee_named("at-least-once"), .is_partial = true};
  CHECK(report.guarantee() == "inconclusive");
  CHECK(report.objection().empty());
  report.rows[0].result.breaches = {{"skipped"}};
  CHECK(report.guarantee() == "inconclusive");
  CHECK(report.objection() == "a trial refutes it");
}

TEST_CASE("no breach and no stall is forgotten when a trial is repeated") {
  CheckReport::Row row;
  row.add({}, {.stalled = "it hangs"});
  row.add({}, {.breaches = {{"skipped"}}});
  row.add({}, {});
  row.add({}, {.breaches = {{"skipped"}}});
  row.add({}, {.breaches = {{"repeated"}}});
  CHECK(transformed(row.result.breaches, &Breach::kind) == Labels{"skipped", "repeated"});
  CHECK(row.result.stalled == "it hangs");
  CHECK(row.runs == 5);
  CHECK(row.result.breaches[0].runs == 2);
}

TEST_CASE("a repair names a lesson, and nothing that the program does already") {
  const SeenSettings careful{.acks = Acks::all,
                             .idempotent = true,
                             .transactions = true,
                             .offsets_in_transactions = true,
                             .names_generation = true,
                             .starts_at_earliest = true,
                             .read_committed = true,
                             .calls_service = true,
                             .idempotency_keys = true};
  for (const Role role : {Role::producer, Role::processor}) {
    for (const ProgramTrial& trial :
         trials_for({role, {"in"}, role == Role::producer ? "" : "out"}, {}, 1)) {
      for (const char* kind : {"lost", "duplicated", "skipped", "repeated", "phantom"}) {
        for (const SeenSettings& seen :
             {careful, SeenSettings{.acks = Acks::leader, .aborts = true, .commits_offsets = true},
              SeenSettings()}) {
          CHECK_NOTHROW((void)load_script(advice_for(kind, trial, seen).lesson));
        }
        const std::string advice = advice_for(kind, trial, careful).repair;
        for (const char* done :
             {"Set ", "Send an Idempotency-Key", "group metadata", "in one transaction"}) {
          CHECK_MESSAGE(advice.find(done) == std::string::npos, advice);
        }
      }
    }
  }
}

}  // namespace minikafka
