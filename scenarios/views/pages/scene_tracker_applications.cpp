// The cards of what lies outside Kafka: a service, a database, a job and the user's own program.
#include "client/consumer/consumer_events.h"
#include "common/base/format.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/ledger/wire_events.h"
#include "scenarios/engine/runner/program_events.h"
#include "scenarios/views/pages/scene_tracker.h"

namespace minikafka::page {
namespace {

std::string barrier_text(std::int64_t checkpoint) { return fmt::format("barrier {}", checkpoint); }

}  // namespace

void SceneTracker::apply_payments(const Event& event) {
  const auto set_balance = [&](const Balance& balance) {
    std::string& text = balances_[{event.node, balance.account}];
    Shelf& shelf = card(event.node).shelf("balances");
    shelf.take({text});
    text = fmt::format("{} {}", balance.account, balance.amount);
    shelf.put(Item{text, "", true});
  };
  if (const auto* request = event.as<ChargeRequested>()) {
    arrows.push_back({last_to_charge_ = event.node, request->service, "charge", {request->value}});
  } else if (const auto* opened = event.as<DatabaseOpened>()) {
    card(event.node).shelf("balances").clear();
    for (const Balance& balance : opened->balances) set_balance(balance);
    Shelf& table = card(event.node).shelf("dedupe table");
    table.clear();
    for (const std::string& key : opened->keys) table.put(Item{key, "", true});
  } else if (const auto* charged = event.as<Charged>()) {
    set_balance(charged->balance);
    Shelf& charges = card(event.node).shelf("charges");
    charges.put(Item{charged->value, charges.has(charged->value) ? "again" : ""});
  } else if (const auto* remembered = event.as<KeyRemembered>()) {
    card(event.node).shelf("dedupe table").put(Item{remembered->key, "", true});
  } else if (const auto* repeated = event.as<ChargeDeduplicated>()) {
    arrows.push_back({last_to_charge_, event.node, "duplicate", {repeated->value}, "refused"});
  } else if (const auto* stopped = event.as<ApplicationStopped>()) {
    card(event.node).badges["life"] = {"stopped"};
    card(event.node).badges["transaction"] = error_badge(stopped->error);
  }
}

// The card shows a copy of the database, which is given the same statements.
void SceneTracker::apply_database(const Event& event) {
  const auto* run = event.as<StatementRun>();
  if (run == nullptr) return;
  const Statement& statement = run->statement;
  Database& database = databases_[run->database];
  database.execute(sessions_[event.node], statement);
  constexpr std::array verbs{"begin",  "insert",  "upsert", "delete",
                             "commit", "prepare", "commit", "roll back"};
  arrows.push_back(
      {event.node, run->database, verbs.at(static_cast<int>(statement.verb)), run->records()});

  Card& shown = card(run->database);
  Shelf& rows = shown.shelf("rows");
  for (const DatabaseRow& row :
       std::span(database.rows(run->database)).subspan(rows.items().size())) {
    rows.put(Item{label_of(row), rows.has(label_of(row)) ? "again" : ""});
  }
  if (statement.verb >= Statement::Verb::prepare) {
    shown.show("prepared").clear();
    for (const auto& [name, writes] : database.prepared()) {
      for (const Statement& write : writes) shown.shelf("prepared").put(Item{label_of(write.row)});
    }
  } else if (!run->records().empty() && statement.name != run->database) {
    outboxes_[run->database].insert(statement.name);
  }
  if (!outboxes_.contains(run->database)) return;
  shown.show("outbox").clear();
  for (const std::string& table : outboxes_[run->database]) {
    for (const DatabaseRow& row : database.rows(table)) {
      shown.shelf("outbox").put(Item{label_of(row)});
    }
  }
}

// A job's records move from its sources to its sink: written, pre-committed, and then committed.
void SceneTracker::apply_job(const Event& event) {
  Card& job = card(event.node);
  if (job.kind != "job") return;
  const auto stored = [&](std::int64_t checkpoint) {
    job.badges["checkpoint"] = {checkpoint > 0 ? fmt::format("checkpoint {} stored", checkpoint)
                                               : "no checkpoint yet"};
  };
  const auto source = [&](const TopicPartition& partition) -> Shelf& {
    Shelf& shelf = job.show(fmt::format("source {}", partition));
    shelf.is_source = true;
    return shelf;
  };
  if (const auto* restored = event.as<CheckpointRestored>()) {
    stored(restored->checkpoint);
    wipe_memory(job);
    for (const auto& [partition, offset] : restored->sources) {
      scene.readers[partition][{false, event.node}] = offset;
    }
  } else if (const auto* completed = event.as<CheckpointCompleted>()) {
    stored(completed->checkpoint);
    for (const auto& [partition, offset] : completed->sources) {
      scene.readers[partition][{true, "checkpoint"}] = offset;
    }
  } else if (const auto* consumed = event.as<RecordsConsumed>()) {
    source(consumed->partition).put(consumed->values);
  } else if (const auto* sent = event.as<BarrierSent>()) {
    source(sent->source.partition).put(Item{barrier_text(sent->checkpoint), "barrier", true});
  } else if (const auto* arrived = event.as<BarrierArrived>()) {
    source(arrived->partition).mark(barrier_text(arrived->checkpoint), "arrived");
  } else if (const auto* waiting = event.as<RecordHeldBack>()) {
    source(waiting->partition).mark(waiting->value, "held");
  } else if (const auto* wrote = event.as<SinkWrote>()) {
    for (Shelf& shelf : job.shelves) {
      if (shelf.is_source) shelf.mark(wrote->value, "");
    }
    job.shelf("sink: written").put(Item{wrote->value});
    sink_records_[wrote->transaction].push_back(wrote->value);
  } else if (const auto* stepped = event.as<SinkStepped>()) {
    Labels& labels = sink_records_[stepped->transaction];
    job.shelf("sink: written").take(labels);
    job.shelf("sink: pre-committed").take(labels);
    if (stepped->step == SinkStep::pre_committed) {
      return job.shelf("sink: pre-committed").put(labels);
    }
    if (stepped->step == SinkStep::lost) job.shelf("sink: committed").put(labels, "failed");
    if (stepped->step == SinkStep::committed || stepped->step == SinkStep::recommitted) {
      job.shelf("sink: committed").put(labels, "acked");
    }
    labels.clear();
  }
}

// Nobody can see into the user's program. Its card has what went in and what came out.
void SceneTracker::apply_program(const Event& event) {
  Card& program = card(event.node);
  if (const auto* sent = event.as<WireBatchSent>()) {
    program.show("has sent").put(sent->values, sent->again ? "again" : "");
    arrows.push_back({event.node, sent->broker, "", sent->values, "message", sent->partition});
    last_sent_[sent->values[0]] = {
        .from = event.node, .to = sent->broker, .partition = sent->partition};
  } else if (const auto* fetched = event.as<ProgramFetched>()) {
    for (const std::string& label : fetched->values) {
      program.show("has fetched")
          .put(Item{label, program.shelf("has fetched").has(label) ? "again" : ""});
    }
    arrows.push_back(
        {fetched->broker, event.node, "", fetched->values, "message", fetched->partition});
  } else if (const auto* worked = event.as<ProgramWorked>()) {
    program.show("its work").put(worked->values, worked->again ? "again" : "");
  }
}

}  // namespace minikafka::page
