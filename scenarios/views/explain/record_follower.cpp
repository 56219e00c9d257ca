// Follows one record through a run's events, and says which part each has in its story.
//
// It goes by what the record depends on: the partitions that it is written to, its transaction, the
// clients that have trouble with it, and their groups and transactional ids. An event says which of
// these it is about (common/events/event.h), so a new one needs no entry here.
#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/explanation.h"

namespace minikafka {
namespace {

// Empty if none of its anomalies takes two records.
std::string partner_of(const RecordVerdict& record) {
  for (const Anomaly& anomaly : record.anomalies) {
    if (!anomaly.other_record.empty()) return anomaly.other_record;
  }
  return "";
}

// What follows from other steps, or happens in any run.
bool is_background(const EventBody& event) {
  if (event.about() == Subject::waiting) return true;
  if (event.importance() == Importance::warning || event.error() != ErrorCode::none) return false;
  return event.importance() <= Importance::background || !event.is_news() ||
         event.about() == Subject::membership || event.about() == Subject::transaction;
}

class RecordFollower {
 public:
  RecordFollower(const Run& run, const RecordVerdict& record)
      : record_(record), script_(run.script) {
    for (const SendOutcome& send : record.sends) {
      if (has_trouble_in_log(record)) clients_.insert(send.producer);
      // A record that found no broker has no partition, and any of its topic's may be the reason.
      for (const auto& [partition, log] : run.verdict.logs) {
        const bool meant =
            send.partition < 0 ? record.copies == 0 : send.partition == partition.index;
        if (meant && partition.topic == record.topic) places_.try_emplace(partition);
      }
    }
    for (const action::AddClient* client : actions_in<action::AddClient>(script_.lines)) {
      if (!clients_.contains(client->name)) continue;
      ids_.insert({client_settings_of(*client, Scope::consumer)["group.id"],
                   client_settings_of(*client, Scope::producer)["transactional.id"]});
    }
    ids_.erase("");
    for (const Entry& entry : run.story) {
      const Event* event = entry.as<Event>();
      const auto* leads = event != nullptr ? event->as<BecameLeader>() : nullptr;
      if (leads != nullptr) led_.emplace(leads->partition, leads->epoch);
    }
  }

  [[nodiscard]] Part follow(const Event& event, const Labels& named) {
    if (!may_concern(event)) return Part::none;
    if (contains(named, record_.label)) {
      note_place(event);
      return of_record(event);
    }
    const bool of_partner = contains(named, partner_);
    if (const auto* appended = event.as<Appended>(); appended != nullptr && of_partner) {
      if (record_.has(Anomaly::torn)) undecided_[Batch(appended->batch).producer_id()] = Part::own;
      return Part::own;
    }
    if (event.is<RecordsConsumed>() && of_partner && readers_.contains(event.node)) {
      return Part::own;
    }
    if (const std::optional<Part> part = of_transaction(event)) return *part;
    // Of what happens to other records, only a failure can matter: it may keep this one waiting.
    if (!named.empty()) {
      const bool failed = event.body->error() != ErrorCode::none;
      if (failed && of_partner) return Part::own;
      const bool unread =
          std::ranges::count(record_.reads, std::pair(event.node, std::int64_t{0})) > 0;
      return failed && unread && readers_.contains(event.node) ? Part::turn : Part::none;
    }
    if (const TopicPartition* partition = event.body->partition()) {
      return of_partition(event, *partition);
    }
    if (!clients_.contains(event.node) && !ids_.contains(event.body->id())) return Part::none;
    if (!event.body->positions().empty()) return of_commit(event);
    // One of our own clients has already said why it leaves.
    const auto* removed = event.as<MemberRemoved>();
    const bool has_left = removed != nullptr && removed->reason == RemovalReason::left;
    if (has_left && only_own_clients_) return Part::none;
    return is_background(*event.body) ? Part::none : Part::turn;
  }

 private:
  // Where the record is in one partition.
  struct Place {
    Offset offset;               // Of its latest copy.
    std::set<NodeName> holders;  // The brokers that have it.
    bool awaited = false;        // Its producer is waiting for the outcome.
    bool retried = false;        // Since its producer was last given it.
    bool held_back = false;      // By an open transaction.
  };

  // False for an event in a topic to which the record cannot come.
  [[nodiscard]] bool may_concern(const Event& event) const {
    if (const auto* refused = event.as<RecordRefused>()) return topics_.contains(refused->topic);
    if (const auto* full = event.as<BufferFull>()) return topics_.contains(full->topic);
    const TopicPartition* partition = event.body->partition();
    return partition != nullptr ? topics_.contains(partition->topic) : !event.is<FramePassed>();
  }

  void note_place(const Event& event) {
    if (event.is<RecordsConsumed, WorkAbandoned>()) committed_past_.erase(event.node);
    const TopicPartition* partition = event.body->partition();
    if (partition == nullptr) return;
    Place& place = places_[*partition];
    if (event.is<RecordQueued>()) {
      place.awaited = true;
      place.retried = false;
      unreported_[event.node] =
          partition->topic == record_.topic ? part_in(record_.topic) : Part::none;
    }
    if (event.is<BatchWillRetry>()) place.retried = true;
    if (event.is<BatchAcked, BatchFailed>()) place.awaited = false;
    if (event.is<Appended, Replicated>()) place.holders.insert(event.node);
    if (event.is<Truncated>()) place.holders.erase(event.node);
    if (const auto* appended = event.as<Appended>()) {
      const Batch batch(appended->batch);
      const Labels labels = event.body->records();
      place.offset =
          batch.base_offset() + (std::ranges::find(labels, record_.label) - labels.begin());
      if (batch.is_transactional()) undecided_[batch.producer_id()] = part_in(partition->topic);
    }
  }

  [[nodiscard]] Part of_record(const Event& event) {
    if (event.is<AckDecided, PointReached>()) return Part::none;
    const TopicPartition* partition = event.body->partition();
    const bool in_input = partition != nullptr && partition->topic == record_.topic;
    if (event.is<RecordQueued>() && in_input && std::exchange(sent_, true)) return Part::own;
    if (event.body->about() == Subject::replication || event.is<BatchSent>()) return Part::routine;
    if (const auto* request = event.as<ChargeRequested>()) {
      return request->again ? Part::own : Part::routine;
    }
    // Each replica cleans its own log, and one stands for all.
    if (event.is<LogCompacted>() && std::exchange(cleaned_, true)) return Part::none;
    if (partition == nullptr) return Part::own;
    // In a transaction an ack promises nothing, and an application keeps its acks to itself. But a
    // story that tells of a retry must tell how that ended.
    const bool is_promise = in_input && !record_.sends.back().transaction;
    if (event.is<BatchAcked>() && !is_promise && !places_[*partition].retried) return Part::routine;
    // Further along a chain, what an application writes shows that it has read.
    const bool by_application = focus_.applications.contains(event.node);
    if (event.is<RecordsConsumed>() && !in_input && by_application) return Part::routine;
    if (event.is<RecordsConsumed, AbortedBatchSkipped>()) {
      const bool matters =
          readers_.contains(event.node) || by_application ||
          (in_input && (has_trouble_in_log(record_) || places_[*partition].held_back));
      return matters ? Part::own : Part::routine;
    }
    return part_in(partition->topic);
  }

  // Nothing unless the event tells how the record's own transaction ends.
  [[nodiscard]] std::optional<Part> of_transaction(const Event& event) {
    const auto take = [](auto& parts, const auto& key) {
      const auto entry = parts.extract(key);
      return entry ? std::optional(entry.mapped()) : std::nullopt;
    };
    if (event.is<TransactionBegun>()) unreported_.erase(event.node);
    if (event.is<TransactionEndReported, TransactionFailed>()) return take(unreported_, event.node);
    if (event.is<DecisionRecovered>()) {
      return take(incomplete_, event.body->id()).value_or(Part::none);
    }
    const auto* changed = event.as<TransactionChanged>();
    if (changed == nullptr) return std::nullopt;
    incomplete_.erase(changed->transactional_id);
    if (!changed->is_news() || changed->opens()) return Part::none;
    const std::optional<Part> part = take(undecided_, changed->producer_id);
    if (part) incomplete_[changed->transactional_id] = *part;
    return part;
  }

  [[nodiscard]] Part of_partition(const Event& event, const TopicPartition& partition) {
    if (!places_.contains(partition)) return Part::none;
    Place& place = places_.at(partition);
    const bool written = place.offset.known();
    const bool uncommitted = record_.fate == Fate::uncommitted;
    if (event.body->removes(place.offset) && place.holders.erase(event.node) > 0) {
      if (event.is<LogLoaded>()) return part_in(partition.topic);
      const bool takes_it = record_.fate == Fate::expired && partition.topic == record_.topic;
      return takes_it && !std::exchange(cleaned_, true) ? Part::own : Part::none;
    }
    if (const auto* held = event.as<StableOffsetHeld>()) {
      // That its own transaction holds it back is no news, unless that never ends.
      const bool holds_it =
          held->last_stable_offset <= place.offset && (undecided_.empty() || uncommitted);
      const bool minded =
          focus_.read_committed.contains(partition.topic) || !record_.outputs.empty();
      return holds_it && minded && !std::exchange(place.held_back, true) ? Part::own : Part::none;
    }
    if (const auto* moved = event.as<StableOffsetMoved>()) {
      const bool passes = moved->from <= place.offset && place.offset < moved->to;
      return place.held_back && passes ? Part::own : Part::none;
    }
    if (event.is<PositionReset, StartedAtCommit>() && !written) return Part::none;
    if (event.is<ProducerIdExpired>() && !place.awaited) return Part::none;
    if (event.is<WatermarkFrozen>() && written && uncommitted) return Part::own;
    // Those that have left the ISR by the time of its ack need not have the record.
    if (const auto* changed = event.as<IsrChanged>()) {
      const bool shrinks = changed->isr.size() < changed->old_isr.size();
      const bool acked_later = (place.awaited || !written) && record_.fate != Fate::duplicated;
      return shrinks && acked_later && has_trouble_in_log(record_) ? Part::turn : Part::none;
    }
    if (const auto* elected = event.as<LeaderElected>()) {
      // The winner may be dead already. And a time without a leader matters only while it lasts.
      const bool has_effect = elected->leader.known()
                                  ? led_.contains({partition, elected->epoch})
                                  : !written || record_.fate == Fate::unavailable;
      return !has_effect ? Part::none : place.awaited ? part_in(partition.topic) : Part::turn;
    }
    const bool concerned = is_server(event.node) || clients_.contains(event.node);
    return concerned && !is_background(*event.body) ? Part::turn : Part::none;
  }

  // Only the commit that first moves past the record is about it.
  [[nodiscard]] Part of_commit(const Event& event) {
    const bool passes = std::ranges::any_of(event.body->positions(), [&](const auto& position) {
      const Place* place = find_in(places_, position.partition);
      return place != nullptr && place->offset.known() && place->offset < position.offset;
    });
    if (!passes || committed_past_.contains(event.node)) return Part::none;
    if (event.body->error() == ErrorCode::none) committed_past_.insert(event.node);
    return Part::turn;
  }

  // Own where the trouble is, and routine in a topic where all went well.
  [[nodiscard]] Part part_in(const std::string& topic) const {
    const auto is_wrong = [](const Arrivals& output) {
      return !output.is_service && output.times != 1;
    };
    const auto has_missed_it = [&](const auto& read) {
      return read.second == 0 && readers_.contains(read.first);
    };
    const bool matters =
        topic == record_.topic
            ? has_trouble_in_log(record_) || !partner_.empty() ||
                  (readers_.empty() && record_.outputs.empty()) ||
                  std::ranges::any_of(record_.reads, has_missed_it)
            : !has_trouble(record_) || std::ranges::any_of(record_.outputs, is_wrong);
    return matters ? Part::own : Part::routine;
  }

  const RecordVerdict& record_;
  const Script& script_;
  Focus focus_ = focus_of(script_);
  bool only_own_clients_ = program_in(script_) == nullptr;
  // The record that it overtook, or that its transaction lost.
  std::string partner_ = partner_of(record_);
  // Its own, and those that applications carry it to.
  std::set<std::string> topics_ =
      places_fed_by(record_.topic, actions_in<action::AddClient>(script_.lines));
  std::set<NodeName> readers_ = readers_in_trouble(record_);
  std::set<NodeName> clients_ = readers_;  // Those, and its producers if they have trouble.
  std::set<std::string> ids_;              // Their groups and transactional ids.

  std::map<TopicPartition, Place> places_;
  std::set<std::pair<TopicPartition, LeaderEpoch>> led_;  // The epochs that had a leader at work.
  bool sent_ = false;
  bool cleaned_ = false;
  std::set<NodeName> committed_past_;  // Since they last had to do with it.
  // Its transactions: by client, by producer id until the decision, and then by transactional id.
  std::map<NodeName, Part> unreported_;
  std::map<ProducerId, Part> undecided_;
  std::map<std::string, Part> incomplete_;
};

}  // namespace

Follow follower_of(const Run& run, const RecordVerdict& record) {
  return std::bind_front(&RecordFollower::follow, RecordFollower(run, record));
}

}  // namespace minikafka
