// Collects the causes of known faults from events. known_faults.cpp draws the conclusions.
#include "scenarios/engine/search/known_faults.h"

#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "common/protocol/transactions.h"

namespace minikafka::searching {

void FaultHistory::hear(const Event& event, const Faults& faults) {
  if (const auto* loaded = event.as<LogLoaded>()) {
    (loaded->clean_shutdown ? shut_down_ : rebuilt_).insert(event.node);
  } else if (event.is<Truncated, LogRestarted>()) {
    rebuilt_.insert(event.node);
    if (event.is<LogRestarted>()) emptied_.insert({event.node, *event.body->partition()});
  } else if (const auto* copied = event.as<Replicated>()) {
    emptied_.erase({event.node, copied->partition});
  } else if (const auto* elected = event.as<BecameLeader>()) {
    auto& newest = newest_leaders_[elected->partition];
    newest = std::max(newest, {elected->epoch, event.node});
  } else if (const auto* refused = event.as<AppendRefused>()) {
    if (refused->error != ErrorCode::out_of_order_sequence_number) return;
    refusals.push_back({*refused, writes.size(),
                        event.node != newest_leaders_[refused->partition].second,
                        shut_down_.contains(event.node), rebuilt_.contains(event.node)});
  } else if (const auto* appended = event.as<Appended>()) {
    writes.push_back({*appended, emptied_.erase({event.node, appended->partition}) > 0});
  } else if (const auto* failed = event.as<BatchFailed>()) {
    given_up.push_back(*failed);
  } else {
    hear_transaction(event, faults);
    if (!late_message_) return;
    for (const std::string& label : std::exchange(sent_, {})) ended_late[label] = *late_message_;
  }
}

void FaultHistory::hear_transaction(const Event& event, const Faults& faults) {
  const auto end_requests = [&] { return faults.requests_sent(client_, EndTxnRequest::api.key); };
  // An EndTxn has ended this transaction. Was it one that was sent for this transaction?
  const auto check_end = [&](bool committed) {
    decided_to_commit_ = committed;
    decided_ = sent_;
    if (end_requests() == earlier_end_requests_ || committed != commit_wanted_) {
      late_message_ = LateMessage::end_txn;
    }
  };
  if (event.is<TransactionBegun>()) {
    client_ = event.node;
    earlier_end_requests_ = end_requests();
    sent_.clear();
    late_message_.reset();
  } else if (event.is<RecordQueued, RecordRefused>()) {
    if (event.node == client_) sent_.insert(event.body->records().front());
  } else if (const auto* request = event.as<TransactionEndRequested>()) {
    commit_wanted_ = request->commit;
  } else if (const auto* recovered = event.as<DecisionRecovered>()) {
    // A commit can only come from an EndTxn. An abort may be a timeout's, so it excuses nothing.
    if (undecided_ && recovered->commit) check_end(true);
    undecided_ = false;
  } else if (const auto* marker = event.as<MarkerWritten>()) {
    // A marker of this transaction follows its decision, and agrees with it.
    if (undecided_) late_message_ = LateMessage::marker;
    if (marker->commit == decided_to_commit_) return;
    for (const std::string& label : decided_) ended_late[label] = LateMessage::marker;
  } else if (const auto* change = event.as<TransactionChanged>()) {
    undecided_ = change->to == TransactionState::ongoing;
    decided_.clear();
    if (change->cause != TransactionCause::ended) return;
    check_end(change->to == TransactionState::prepare_commit);
  }
}

}  // namespace minikafka::searching
