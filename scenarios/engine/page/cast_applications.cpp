// A payment service's books, and a job's barriers and transactions.
#include "client/consumer/consumer_events.h"
#include "common/base/format.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/page/cast.h"

namespace minikafka::page {
namespace {

std::string source_shelf(const TopicPartition& partition) {
  return fmt::format("source {}", partition);
}
std::string barrier_text(std::int64_t checkpoint) { return fmt::format("barrier {}", checkpoint); }

}  // namespace

void Cast::hear_payments(const Event& event) {
  const auto set_balance = [&](const Balance& balance) {
    std::string& text = balances_[{event.node, balance.account}];
    Shelf& shelf = card(event.node).shelf("balances");
    shelf.take({text});
    text = fmt::format("{} {}", balance.account, balance.amount);
    shelf.put(Item{text, "", true});
  };
  if (const auto* request = event.as<ChargeRequested>()) {
    arrows.push_back({last_to_charge_ = event.node, request->service, "charge", {request->value}});
  } else if (const auto* opened = event.as<BooksOpened>()) {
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
    card(event.node).badges["life"] = "stopped";
    card(event.node).badges["transaction"] = "✗ " + error_name(stopped->error);
  }
}

void Cast::hear_job(const Event& event) {
  Card& job = card(event.node);
  if (job.kind != "job") return;
  const auto stored = [&](std::int64_t checkpoint) {
    job.badges["checkpoint"] =
        checkpoint > 0 ? fmt::format("checkpoint {} stored", checkpoint) : "no checkpoint yet";
  };
  if (const auto* restored = event.as<CheckpointRestored>()) {
    stored(restored->checkpoint);
    for (Shelf& shelf : job.shelves) {
      if (shelf.name.starts_with("source ")) shelf.clear();
    }
    for (const auto& [partition, offset] : restored->sources) {
      partitions[partition].readers[{false, event.node}] = offset;
    }
  } else if (const auto* completed = event.as<CheckpointCompleted>()) {
    stored(completed->checkpoint);
    for (const auto& [partition, offset] : completed->sources) {
      partitions[partition].readers[{true, "checkpoint"}] = offset;
    }
  } else if (const auto* consumed = event.as<RecordsConsumed>()) {
    job.show(source_shelf(consumed->partition)).put(consumed->values);
  } else if (const auto* sent = event.as<BarrierSent>()) {
    job.show(source_shelf(sent->source.partition))
        .put(Item{barrier_text(sent->checkpoint), "barrier", true});
  } else if (const auto* arrived = event.as<BarrierArrived>()) {
    job.shelf(source_shelf(arrived->partition)).mark(barrier_text(arrived->checkpoint), "arrived");
  } else if (const auto* waiting = event.as<RecordHeldBack>()) {
    job.shelf(source_shelf(waiting->partition)).mark(waiting->value, "held");
  } else if (const auto* wrote = event.as<SinkWrote>()) {
    for (Shelf& shelf : job.shelves) {
      if (shelf.name.starts_with("source ")) shelf.mark(wrote->value, "");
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

}  // namespace minikafka::page
