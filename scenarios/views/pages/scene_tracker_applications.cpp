// The cards of what lies outside Kafka: a service, a database, a job and the user's own program.
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/ledger/wire_events.h"
#include "scenarios/engine/runner/program_events.h"
#include "scenarios/views/pages/scene_tracker.h"

namespace minikafka::page {
namespace {

std::string barrier_text(std::int64_t checkpoint) { return fmt::format("barrier {}", checkpoint); }

}  // namespace

void SceneTracker::apply_payments(const Event& event) {
  if (const auto* request = event.as<ChargeRequested>()) {
    arrows.push_back({last_to_charge_ = event.node, request->service, "charge", {request->value}});
  } else if (const auto* charged = event.as<Charged>()) {
    std::string& text = balances_[{event.node, charged->account}];
    ItemList& balances = card(event.node).list("balances");
    balances.take({text});
    text = fmt::format("{} {}", charged->account, charged->balance);
    balances.put(Item{text, "", true});
    card(event.node).list("charges").put_marking_repeats({charged->value});
  } else if (const auto* remembered = event.as<KeyRemembered>()) {
    card(event.node).list("dedupe table").put(Item{remembered->key, "", true});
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
  ItemList& rows = shown.list("rows");
  for (const DatabaseRow& row :
       std::span(database.rows(run->database)).subspan(rows.items().size())) {
    rows.put_marking_repeats({label_of(row)});
  }
  if (statement.verb >= Verb::prepare) {
    shown.show("prepared").clear();
    for (const auto& [name, writes] : database.prepared()) {
      for (const Statement& write : writes) shown.list("prepared").put(Item{label_of(write.row)});
    }
  } else if (!run->records().empty() && statement.name != run->database) {
    outboxes_[run->database].insert(statement.name);
  }
  if (!outboxes_.contains(run->database)) return;
  shown.show("outbox").clear();
  for (const std::string& table : outboxes_[run->database]) {
    shown.list("outbox").put(labels_of(database.rows(table)));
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
  const auto source = [&](const TopicPartition& partition) -> ItemList& {
    ItemList& list = job.show(fmt::format("source {}", partition));
    list.is_source = true;
    return list;
  };
  if (const auto* restored = event.as<CheckpointRestored>()) {
    stored(restored->checkpoint);
    job.wipe_memory();
    move_reader({false, event.node}, restored->sources);
  } else if (const auto* completed = event.as<CheckpointCompleted>()) {
    stored(completed->checkpoint);
    move_reader({true, "checkpoint"}, completed->positions);
  } else if (const auto* consumed = event.as<RecordsConsumed>()) {
    source(consumed->partition).put(consumed->values);
  } else if (const auto* sent = event.as<BarrierSent>()) {
    source(sent->source.partition).put(Item{barrier_text(sent->checkpoint), "barrier", true});
  } else if (const auto* arrived = event.as<BarrierArrived>()) {
    source(arrived->partition).mark(barrier_text(arrived->checkpoint), "arrived");
  } else if (const auto* waiting = event.as<RecordHeldBack>()) {
    source(waiting->partition).mark(waiting->value, "held");
  } else if (const auto* wrote = event.as<SinkWrote>()) {
    for (ItemList& list : job.lists) {
      if (list.is_source) list.mark(wrote->value, "");
    }
    job.list("sink: written").put(Item{wrote->value});
    sink_records_[wrote->transaction].push_back(wrote->value);
  } else if (const auto* stepped = event.as<SinkStepped>()) {
    Labels& labels = sink_records_[stepped->transaction];
    job.list("sink: written").take(labels);
    job.list("sink: pre-committed").take(labels);
    if (stepped->step == SinkStep::pre_committed) {
      return job.list("sink: pre-committed").put(labels);
    }
    if (stepped->step == SinkStep::lost) job.list("sink: committed").put(labels, "failed");
    if (stepped->step == SinkStep::committed || stepped->step == SinkStep::recommitted) {
      job.list("sink: committed").put(labels, "acked");
    }
    labels.clear();
  }
}

// Nobody can see into the user's program. Its card has what went in and what came out.
void SceneTracker::apply_program(const Event& event) {
  Card& program = card(event.node);
  if (const auto* sent = event.as<WireBatchSent>()) {
    program.show("has sent").put(sent->values, sent->again ? "again" : "");
    send_batch({event.node, sent->broker, "", sent->values, "message", sent->partition});
  } else if (const auto* fetched = event.as<ProgramFetched>()) {
    program.show("has fetched").put_marking_repeats(fetched->values);
    arrows.push_back(
        {fetched->broker, event.node, "", fetched->values, "message", fetched->partition});
  } else if (const auto* worked = event.as<ProgramWorked>()) {
    program.show("its work").put(worked->values, worked->again ? "again" : "");
  } else if (const auto* called = event.as<ProgramCalled>()) {
    program.show("has called for").put_marking_repeats(called->values);
  }
}

}  // namespace minikafka::page
