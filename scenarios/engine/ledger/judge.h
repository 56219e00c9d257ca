// judge.h: asks the ledger what has become of records, as of one moment.
//
// It looks at each log once, however many records it is asked about. For each record it gathers
//
//   (1) its copies in the leaders' logs, and from those its fate;
//   (2) how it stands to other records: their order, and their transaction;
//   (3) what consumers and applications made of it (judge_downstream.cpp).
//
// The table in verdict/anomalies.cpp then says which of these facts are wrong.
//
// Invariant: where a partition has no leader to ask, it says that it cannot tell.
#pragma once

#include "scenarios/engine/ledger/ledger.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {

class Judge {
 public:
  // What a topic, with any files of that name, holds; or what a service has charged for.
  struct Output {
    RecordList committed;
    RecordList undecided;
    bool known = true;
    bool is_thinned = false;  // On a live cluster: it may lack other programs' old records.
  };
  // Of one record. Only those that are not aborted count.
  struct Copies {
    void add(const Copy& copy);

    std::vector<Copy> in_logs;
    std::vector<Copy> cleaned;
    std::int64_t aborted = 0;
    std::set<Offset> aborted_offsets;  // Also of those that were cleaned.
    bool known = true;                 // False if a partition that may hold one has no leader.
  };

  // On a live cluster, `now` asks the leaders and reads their logs. Ids may change meanwhile.
  enum class When : std::uint8_t { now, last_look };
  explicit Judge(Ledger& ledger, When when = When::now);

  // It takes only the steps that this evidence needs.
  [[nodiscard]] RecordVerdict judge(RecordId id, Evidence evidence = Evidence::readers);
  [[nodiscard]] Verdict verdict();
  // Only its first two members, so that it reads no log that nobody has written to.
  [[nodiscard]] Verdict verdict_on_records();
  // Why a topic's logs cannot show what became of the program's records. Empty if they can.
  [[nodiscard]] const std::string& obstacle(const std::string& topic);

  // It asks no broker, so no time passes.
  [[nodiscard]] Copies copies(const SentRecord& record);
  [[nodiscard]] const Output& output(const std::string& place);

 private:
  // The labels of two records of a transaction that have ended in these two ways.
  struct Endings {
    std::optional<std::string> committed;
    std::optional<std::string> undone;
  };

  // Each partition's, or null where there is no leader.
  const std::vector<const RecordList*>& leaders_logs(const std::string& topic);
  const std::vector<Offset>& high_watermarks(const std::string& topic);
  Fate fate(const SentRecord& record, const Copies& found);
  BrokerIds replicas_holding(const SentRecord& record);
  void find_overtaking();
  TransactionStatus status(const SentRecord& record, const SendOutcome& send);
  const Endings& endings(const SentTransaction& transaction);
  std::optional<std::string> torn_from(const SentRecord& record);

  void ask_readers(RecordVerdict& record);
  std::vector<Arrivals> arrivals(const SentRecord& record);
  Reading reading_by(const NodeName& consumer, const SentRecord& record);
  std::vector<Copy> places_to_read(const SentRecord& record, bool even_compacted);
  bool has_missed_deletion(const ConsumedRecords& consumed, const SentRecord& record);
  const std::string& overtaken_by(const NodeName& consumer, const SentRecord& record);
  bool has_passed(const NodeName& application, const SentRecord& record);

  Ledger& ledger_;
  Observer& observer_;
  std::map<std::string, std::vector<const RecordList*>> logs_;
  std::map<std::string, std::vector<Offset>> watermarks_;
  std::map<std::string, std::vector<std::pair<BrokerId, const RecordList*>>> replicas_;
  std::map<std::string, std::string> obstacles_;
  std::optional<std::map<RecordId, std::string>> overtook_;
  std::map<NodeName, std::map<std::string, std::string>> overtaken_;  // Then by label.
  std::map<const SentTransaction*, Endings> endings_;
  std::map<std::string, Output> outputs_;
};

}  // namespace minikafka
