// ledger.h: all that is known of a run's records, from which every verdict is made.
//
//   what                                 who enters it
//   ----------------------------------   --------------------------------------------------
//   sends, and what each was told        a script's producers; for other programs, the tap
//   copies in the logs                   the observer, from segment files
//   reads                                a script's consumers; for the user's program, the tap
//   effects: output, rows and charges    the logs, and the applications' disks and databases
//
// It is kept outside the clients, so it outlives their crashes. To ask it, make a Judge.
//
// A record and each of its sends have an id that never changes and is never used again. So a record
// can be taken out at any time, and whoever still holds its id does no harm. Only add_send()
// and WireSends decide which sends are the same record.
//
// Invariant: nothing in it comes from an event, or from a broker's opinion of itself.
#pragma once

#include "common/simulated/simulated_disk.h"
#include "minikafka/types.h"
#include "scenarios/engine/apps/database_client.h"
#include "scenarios/engine/ledger/observer.h"
#include "scenarios/engine/verdict/sent_record.h"

namespace minikafka {

// The client id under which the runner creates topics.
inline const NodeName runner_name = "minikafka:runner";

// What one consumer or application has been handed.
struct ConsumedRecords {
  // Offsets that a consumer's position has moved over with no record for it.
  struct Gap {
    TopicPartition partition;
    Offset from;
    Offset to;
  };

  // A record at this offset, or a position that is at it.
  void reach(const TopicPartition& partition, std::int64_t offset, bool is_record) {
    std::int64_t& next = positions[partition];
    if (offset > next) gaps.push_back({partition, Offset(next), Offset(offset)});
    next = offset + (is_record ? 1 : 0);
  }

  // With a test, as on a live cluster, it keeps only the newest records and those that pass it.
  void add(ListedRecord record, const LabelTest& is_asked_for);

  [[nodiscard]] bool reads(const std::string& topic) const { return contains(topics, topic); }

  Texts topics;
  RecordList records;
  std::string group;  // Empty without one.
  Positions positions;
  std::vector<Gap> gaps;
  std::set<TopicPartition> assigned;  // By its group.
  std::int64_t rebalances = 0;        // How often the group has given it an assignment.
  std::size_t left_by_thinning = 0;
};

// Where a processor or a job takes records, and how far it has come.
struct Flow {
  std::string input;
  std::string output;  // Each of these three may be empty.
  std::string service;
  std::string database;
  Positions done;
  // The inputs that the user's program may yet do, or may have skipped.
  std::set<std::string> undecided;
};

class LiveRecords;

class Ledger {
 public:
  explicit Ledger(Observer& logs) : observer(logs) {}

  [[nodiscard]] SendIdentity add_send(const std::string& topic, const RecordView& sent,
                                      SendOutcome outcome);
  // Null once its record has been taken out.
  [[nodiscard]] SendOutcome* outcome(SendIdentity send) {
    SentRecord* record = entry(send.record);
    return record != nullptr ? &record->sends[send.number] : nullptr;
  }
  void tell(SendIdentity send, std::int32_t partition, Offset offset, ErrorCode error);
  // For a script's producer: adds a send, and returns the callback that tells its outcome.
  [[nodiscard]] OnDelivery note_send(const NodeName& producer, const ProducerRecord& sent,
                                     const std::shared_ptr<SentTransaction>& transaction = nullptr);
  void note_read(const NodeName& reader, const auto& record) {
    read[reader].add({Offset(record.offset), {}, labels_in(record).front()}, observer.is_asked_for);
  }
  // The records of a topic that has been deleted are not judged.
  void forget(const std::string& topic);
  // They are taken out only here, since a judge may be at work when a topic is deleted.
  void take_out_forgotten() {
    for (const RecordId id : std::exchange(forgotten_, {})) records_.erase(id);
  }

  // In the order of their first sends.
  [[nodiscard]] const std::map<RecordId, SentRecord>& records() const { return records_; }
  // Those with this label: one for each topic that it was sent to.
  [[nodiscard]] std::vector<RecordId> find(const std::string& label) const {
    return value_in(by_label_, label);
  }
  // The same; or if there are none, other programs' last records with this value.
  [[nodiscard]] std::vector<RecordId> named(const std::string& label) const;
  // None, or null, if it has not been sent there.
  [[nodiscard]] RecordId id_of(const std::string& topic, const std::string& label) const;
  [[nodiscard]] SentRecord* find(const std::string& topic, const std::string& label) {
    return entry(id_of(topic, label));
  }
  // Null once it has been taken out.
  [[nodiscard]] SentRecord* entry(RecordId id) { return find_in(records_, id); }
  [[nodiscard]] Texts labels_in(const auto& record) const {
    return labels_of(record, observer.find_labels);
  }
  // The applications that a topic's records pass through, the nearest first.
  [[nodiscard]] std::vector<NodeName> downstream_of(const std::string& topic) const;

  Observer& observer;
  LiveRecords* live = nullptr;  // On a live cluster, where it finds copies by their places.

  std::map<NodeName, ConsumedRecords> read;
  std::map<NodeName, ErrorCode> last_error;  // Each client's last failed call.
  std::map<NodeName, int> starts;            // How often each client has been started.

  std::set<std::string> outside_topics;  // Those that the user's program has written to.
  std::set<std::string> deleted_topics;  // Those that were deleted with records.
  std::string incomplete;                // Why an anomaly may have been missed, if one may.

  // With the user's program in the script: the value that holds a label.
  std::function<std::string(const std::string& label)> value_for;
  std::map<NodeName, RecordList> printed;  // The work of a program that is a consumer.

  std::map<NodeName, Flow> flows;
  std::map<NodeName, Database> services;
  std::map<NodeName, DeclaredDatabase> databases;
  std::map<NodeName, SimulatedDisk> disks;  // One for each application, on every stage.

 private:
  friend class LiveRecords;

  std::map<RecordId, SentRecord> records_;
  std::unordered_map<std::string, std::vector<RecordId>> by_label_;
  std::vector<RecordId> forgotten_;
  RecordId last_id_;
};

}  // namespace minikafka
