// verdict.h: what became of each record?
//
// A broker's own account cannot settle that, since it is the broker that is being tested. A
// record's fate sets what its producer was told beside what the leaders' logs hold:
//
//   copies in the leaders' logs,    the producer was told        it was told anything else,
//   without aborted ones            that the record is safe      or nothing
//   ----------------------------    -----------------------      --------------------------
//   none                            lost                         absent, or aborted
//   none, after cleaning            expired, or compacted        expired, or compacted
//   one, committed                  stored                       stored
//   one, not yet committed          uncommitted                  uncommitted
//   more                            duplicated                   duplicated
//   no leader can say               unavailable                  unavailable
//
// This file has a verdict as data. ledger/judge.h gathers its facts, anomalies.h says which of them
// are wrong, and claims.h says which promises those break.
//
// Invariant: it rests on callbacks, files and watermarks alone, and so it can judge Apache Kafka.
#pragma once

#include <map>
#include <set>

#include "scenarios/engine/verdict/anomalies.h"
#include "scenarios/engine/verdict/record_list.h"
#include "scenarios/engine/verdict/sent_record.h"

namespace minikafka {

BOOST_DEFINE_FIXED_ENUM_CLASS(Fate, std::uint8_t, stored, duplicated, lost, absent, aborted,
                              uncommitted, unavailable, expired, compacted)

// "The output", from "the output". A client's name keeps its case.
[[nodiscard]] std::string as_sentence(std::string fact);
// "once", "2 times".
[[nodiscard]] std::string times_text(std::int64_t times);

// How often a record is in an application's committed output, or a service has charged for it.
struct Arrivals {
  std::string place;  // A topic, a database, a service, or the user's program.
  bool is_service = false;
  bool known = true;  // False if a partition that matters has no leader.
  std::int64_t times = 0;
  std::int64_t inputs = 0;  // How often the input holds it, or held it before cleaning.
  bool passed = false;      // It is not there or on its way, yet the application has moved past it.
  std::string taken_by;     // Then, an application with another output that has read it instead.

  // "the output in receipts has it 2 times", or "bank has not charged for it".
  [[nodiscard]] std::string fact() const;
};

// What a consumer that is no application made of a record.
struct Reading {
  std::string consumer;
  std::int64_t times = 0;
  std::int64_t times_in_group = 0;  // With the other members of its group.
  bool passed = false;              // It has moved past the record, and none of them was handed it.
  // An earlier record with its key, in another partition, that the consumer read later.
  std::string overtook;
};

struct RecordVerdict : SentRecord {
  std::int64_t copies = 0;
  Fate fate = Fate::absent;
  std::int64_t aborted_copies = 0;  // They are among `copies`.
  std::int64_t cleaned_copies = 0;  // They are not. Retention or compaction has removed them.
  bool copies_known = true;         // False if a partition that may hold one has no leader.
  BrokerIds only_on;                // If no leader has a copy: the other replicas that do.
  std::string overtook;             // A record that was sent earlier, and is later in the log.
  // Set if its transaction committed in part, or although its producer was told of an abort. It
  // then names a record of that transaction which ended the other way, if there is one.
  std::optional<std::string> torn_from;
  std::vector<std::pair<std::string, std::int64_t>> reads;  // By each reader of its topic.
  Texts readers_of_aborted;  // Those that were handed an aborted copy.
  std::vector<Arrivals> outputs;
  std::vector<Reading> readings;
  std::vector<Anomaly> anomalies;

  [[nodiscard]] bool went_wrong() const { return !anomalies.empty(); }
  [[nodiscard]] bool can_count_copies() const { return copies_known || copies > 0; }
  // With a place, whether it has that anomaly there.
  [[nodiscard]] bool has(Anomaly::Kind kind, std::string_view place = "") const {
    return std::ranges::any_of(anomalies, [&](const Anomaly& anomaly) {
      return anomaly.kind == kind && (place.empty() || anomaly.place == place);
    });
  }
  [[nodiscard]] Texts places_of(Anomaly::Kind kind) const {
    return transformed(filtered(anomalies, [&](const Anomaly& each) { return each.kind == kind; }),
                       &Anomaly::place);
  }
  // What its fate does not say of the log: ", reordered, torn". Usually empty.
  [[nodiscard]] std::string besides_fate() const;
  // What has happened to it, such as "lost. The producer reported success, but no broker has a
  // copy." Empty for a record that is as its producer believes.
  [[nodiscard]] std::string meaning() const;
};

struct Verdict {
  std::vector<RecordVerdict> records;
  std::set<std::string> left_out;  // The reasons why other records cannot be judged.
  // Each leader's data records, or nothing where there is no leader.
  std::map<TopicPartition, std::optional<std::vector<ListedRecord>>> logs;
  std::map<std::string, std::map<std::string, std::int64_t>> balances;  // By service and account.
  Texts stuck;  // What each client is still waiting for, as sentences.
};

}  // namespace minikafka
