// verdict.h: what became of each record?
//
// A broker's own account cannot settle that, since it is the broker that is being tested. The
// verdict sets what each producer was told beside what the leaders' logs hold:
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
// cleaning_watch.h tells cleaning from loss. verdict_downstream.cpp follows each record further, to
// the consumers and the applications.
//
// Invariant: it rests on callbacks, files and watermarks alone, and so it can judge Apache Kafka.
#pragma once

#include "scenarios/engine/ledger/client_history.h"
#include "scenarios/engine/ledger/observer.h"

namespace minikafka {

enum class Fate : std::uint8_t {
  stored,
  duplicated,
  lost,
  absent,
  aborted,
  uncommitted,
  unavailable,
  expired,
  compacted
};

[[nodiscard]] std::string_view fate_word(Fate fate);
[[nodiscard]] std::string_view told_word(Told told);
[[nodiscard]] std::string_view ending_word(Ending ending);

// How often a record is in an application's committed output, or a service has charged for it.
struct Arrivals {
  std::string place;  // A topic or a service.
  bool is_service = false;
  bool known = true;  // False if a partition that matters has no leader.
  std::int64_t times = 0;
  bool skipped = false;   // It is not there or on its way, yet the application has moved past it.
  bool repeated = false;  // It is there more often than in the input.
};

// What a consumer that is no application made of a record.
struct Reading {
  NodeName consumer;
  std::int64_t times = 0;
  std::int64_t times_in_group = 0;  // With the other members of its group.
  bool skipped = false;             // It has moved past the record, and none of them was handed it.
  std::string
      overtook;  // An earlier record with its key, in another partition, that it read later.
};

struct RecordVerdict : SentRecord {
  std::int64_t copies = 0;
  Fate fate = Fate::absent;
  bool reordered = false;
  BrokerIds only_on;  // If no leader has a copy: the other replicas that do.
  std::vector<std::pair<std::string, std::int64_t>> reads;  // By each reader of its topic.
  std::int64_t aborted_copies = 0;                          // They are among `copies`.
  bool torn = false;  // Its transaction committed in part, or against what the producer was told.
  std::vector<Arrivals> outputs;
  std::vector<Reading> readings;

  // False if no copy was found, and a partition that may have one has no leader.
  [[nodiscard]] bool copies_known() const { return fate != Fate::unavailable || copies > 0; }
  // The output topics and services that lack it, and the consumers that passed over it.
  [[nodiscard]] std::vector<std::string> skipped_in() const;
  [[nodiscard]] std::vector<std::string> repeated_in() const;
  // The first of the readings in which it came too early for its key, or null.
  [[nodiscard]] const Reading* early_reading() const;
};

struct Verdict {
  std::vector<RecordVerdict> records;
  std::set<std::string> left_out;  // The reasons why other records cannot be judged.
  // Each leader's data records, or nothing where there is no leader.
  std::map<TopicPartition, std::optional<std::vector<std::string>>> logs;
  std::map<TopicPartition, std::set<std::size_t>> aborted;           // Places in those lists.
  std::map<NodeName, std::map<std::string, std::int64_t>> balances;  // By service and account.
};

// Judges records as of one moment: it looks at each log once, however many it is asked about.
class Judge {
 public:
  // What a topic, with any files of that name, holds; or what a service has charged for.
  struct Output {
    RecordList committed;
    RecordList undecided;
    bool known = true;
  };

  Judge(Observer& observer, const ClientHistory& history)
      : observer_(observer), history_(history) {}

  [[nodiscard]] Copies copies(const SentRecord& record);
  [[nodiscard]] Fate fate(const SentRecord& record);
  // `place` is in the history's records.
  [[nodiscard]] bool is_reordered(std::size_t place);
  [[nodiscard]] RecordVerdict judge(std::size_t place);
  [[nodiscard]] Verdict verdict();
  // Only its first two members, so that it reads no log that nobody has written to.
  [[nodiscard]] Verdict verdict_on_records();
  // Why a topic's logs cannot show what became of outside clients' records. Empty if they can.
  [[nodiscard]] const std::string& obstacle(const std::string& topic);

  [[nodiscard]] bool is_torn(const SentRecord& record);
  [[nodiscard]] const Output& output(const std::string& place);
  [[nodiscard]] std::vector<Arrivals> arrivals(const SentRecord& record);
  [[nodiscard]] std::vector<Reading> readings(const SentRecord& record);

 private:
  struct PartitionFacts {
    TopicPartition partition;
    const RecordList* log = nullptr;                 // The leader's. Null if there is no leader.
    std::optional<Offset> high_watermark;            // Once it has been asked for.
    std::map<BrokerId, const RecordList*> replicas;  // Likewise.
  };

  std::vector<PartitionFacts>& facts(const std::string& topic);
  Offset high_watermark(PartitionFacts& seen);
  BrokerIds replicas_holding(const SentRecord& record);
  TransactionStatus status(const SentRecord& record, const SendOutcome& send);
  bool is_torn(const SentTransaction& transaction);
  std::vector<CleanedRecord> cleaned(const std::string& topic, const std::string& label);
  std::vector<PartitionPosition> places_to_read(const SentRecord& record, bool even_compacted);
  bool has_missed_deletion(const ConsumedRecords& consumed, const SentRecord& record);
  const std::string& overtaken_by(const NodeName& consumer, const SentRecord& record);
  bool has_passed(const NodeName& application, const SentRecord& record);

  Observer& observer_;
  const ClientHistory& history_;
  std::map<std::string, std::vector<PartitionFacts>> topics_;
  std::set<std::string> stale_;  // The topics whose logs were read before a broker was last asked.
  std::map<std::string, std::string> obstacles_;
  std::vector<bool> reordered_;
  std::map<NodeName, std::map<const SentRecord*, std::string>> overtaken_;
  std::map<const SentTransaction*, bool> torn_;
  std::map<std::string, Output> outputs_;
};

}  // namespace minikafka
