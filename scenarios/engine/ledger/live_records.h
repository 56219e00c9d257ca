// live_records.h: how can the ledger account for every record of a cluster that runs for days?
//
// In a script, a record is known by its label, and the judge looks for that in whole logs. On a
// live cluster, values repeat and logs have no end. So there a record is a send, and each of its
// copies is known by its place: an offset and a leader epoch.
//
//   (1) WireSends enters each batch that passes the proxy. Under load, it is not even opened.
//   (2) Each look reads the headers that a leader has added. One that is a waiting batch's gives
//       its records a place.
//   (3) An ack that finds no such header gives them a place in the log of the broker that sent it.
//   (4) Old entries that have fared alike are folded into one, which counts them (folding.cpp).
//
// Invariant: no fate is stored. The judge asks each time whether the leader's log has an entry's
//            places, so an election can lose records that were folded hours ago, or bring them
//            back.
#pragma once

#include "scenarios/engine/ledger/followed_log.h"
#include "scenarios/engine/ledger/judge.h"

namespace minikafka {

// One batch in one Produce request. Times count from the cluster's start.
struct Try {
  TopicPartition partition;
  Bytes header;
  NodeName client;
  NodeName broker;
  Acks acks = Acks::all;
  Duration time{};
  std::vector<RecordId> entries;  // Those of the ledger that it carries, in order.
  std::optional<Offset> answer;   // The broker's, even if it was lost. None for an error.
  std::optional<ErrorCode> told;
  bool waiting = true;          // It may yet turn up in the log.
  bool may_be_retried = false;  // It has failed, and a retry of its records would be noticed.
};

// What a live cluster knows of an entry of the ledger, beyond what its producer was told.
struct Trace {
  using Tries = std::vector<std::shared_ptr<const Try>>;  // The first few and the last few.
  struct Name {
    RecordId id;  // Of the entry that it had first. None if the name was read from a log.
    std::optional<std::string> key;
    std::string label;
    Tries tries;  // Once its entry is folded.
  };

  Tries tries;
  std::vector<Place> places;
  std::vector<Name> names;  // Of all its records, or of none.
  std::string overtook;     // What it overtook may have been folded since.
  bool outside = false;     // If not, a client of the prompt has sent it, and it keeps its label.
  bool folded = false;
  bool searched = false;  // For its names, in the logs.

  [[nodiscard]] static Name name_of(const RecordView& record, RecordId id = {}) {
    return {id, record.key ? std::optional(short_label(*record.key)) : std::nullopt,
            short_label(label_of(record))};
  }
  [[nodiscard]] Offset first_offset() const { return places.empty() ? Offset() : places[0].offset; }
};

// Gives an entry the label and the key of its first record, if it has names.
void relabel(SentRecord& record);

class LiveRecords {
 public:
  struct Partition {
    FollowedLog log;
    bool known = false;  // Whether `log` is that of the present leader.
    Offset high_watermark;
    Offset start;
    Offset compacted_below;
    std::multimap<Bytes, std::shared_ptr<Try>> waiting;  // The oldest first.

    // Of one of the records in this place. Nothing if an election has taken it away.
    [[nodiscard]] std::optional<Copy::State> state_of(const Place& place, Offset offset) const;
  };
  struct Acknowledged {
    std::int64_t records = 0;
    Duration slowest{};
  };

  static constexpr std::int64_t most_awaiting_retry = 50'000;

  explicit LiveRecords(Ledger& ledger);
  LiveRecords(const LiveRecords&) = delete;
  ~LiveRecords() { ledger_.live = nullptr; }

  // These are for WireSends, and may be called from a callback.
  [[nodiscard]] RecordId enter(const std::string& topic, const SendOutcome& send,
                               std::int64_t count);
  // Makes the entry's first record an entry, and returns that of the others. `name` may be null.
  RecordId take_first(RecordId id, const RecordView* name);
  // A try without entries is from one of the prompt's clients, which has made them itself.
  void await(const std::shared_ptr<Try>& tried, Batch batch);
  void tell(Try& tried, ErrorCode error);
  void forget(const std::string& topic);

  // Call this often. A few times a second, it looks at the partitions in which something happens.
  void keep_up();
  // Looks at all the partitions of this topic, or of every topic.
  void catch_up(const std::string& topic = "") {
    look(topic.empty() ? transformed(partitions, [](const auto& each) { return each.first; })
                       : ledger_.observer.partitions(topic));
  }

  // The rest is as of the last look.
  [[nodiscard]] Judge::Copies copies(const SentRecord& record);
  [[nodiscard]] BrokerIds replicas_holding(const std::string& topic, const Place& place);
  [[nodiscard]] LogFiles& files(const TopicPartition& partition, BrokerId broker);
  // In each topic, the entry of the last record with this value, if its name is kept.
  [[nodiscard]] std::vector<RecordId> find(const std::string& label) const;
  [[nodiscard]] Duration now() const { return ledger_.observer.stage().clock().now() - start_; }

  std::map<TopicPartition, Partition> partitions;    // Those that anybody has written to.
  std::map<std::string, Acknowledged> acknowledged;  // By topic, since a view last cleared it.
  std::map<std::string, std::string> doubts;         // Why a topic's counts are not exact.

 private:
  void look(const std::vector<TopicPartition>& names);
  [[nodiscard]] bool look_at(const TopicPartition& name, const std::optional<BrokerBelief>& leader);
  [[nodiscard]] SentRecord* entry(RecordId id) { return ledger_.entry(id); }

  // In placing.cpp.
  void match(Partition& partition, Batch header);
  void check_answer(Try& tried, Offset answer, const PartitionState& state);
  void place(Try& tried, Offset offset, LeaderEpoch epoch);

  // In splitting.cpp.
  RecordId split(RecordId id, std::int64_t count, std::int64_t offsets);
  void split_where_fates_differ(RecordId id);
  [[nodiscard]] bool note_cleaning(const TopicPartition& name, LogFiles& leader);
  void note_compaction(const TopicPartition& name, LogFiles& leader);

  // In folding.cpp.
  void fold();
  [[nodiscard]] bool awaits_retry(const SentRecord& record, std::int64_t later_failures);

  // In kept_names.cpp.
  void keep_names(std::vector<RecordId> right, std::vector<RecordId> wrong);
  std::int64_t find_names(RecordId id);
  void drop_names(std::vector<RecordId> oldest_first, std::int64_t first_bytes,
                  std::int64_t last_bytes);

  Ledger& ledger_;
  Time start_;
  Duration next_look_{};
  Duration next_folding_{};
  std::int64_t entered_ = 0;  // Since the last one.
  std::map<std::pair<TopicPartition, BrokerId>, LogFiles> files_;
};

}  // namespace minikafka
