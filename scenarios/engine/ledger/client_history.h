// What clients did, and what they were told: the half of the verdict that does not come from the
// logs. It is kept outside the clients, so it outlives their crashes.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "common/records/record.h"
#include "common/records/summary.h"
#include "common/simulated/simulated_disk.h"
#include "minikafka/types.h"
#include "scenarios/engine/apps/database.h"
#include "scenarios/engine/ledger/observer.h"

namespace minikafka {

// The client id under which the runner creates topics.
inline const NodeName runner_name = "minikafka:runner";

enum class Told : std::uint8_t { pending, acked, failed };

// What a producer was last told of a transaction. After `failed`, it may have ended either way.
enum class Ending : std::uint8_t { open, committed, aborted, failed };

struct SentTransaction {
  Ending told = Ending::open;
  std::vector<std::pair<std::size_t, std::size_t>> sends;  // A record's place, and which send.
};

// One call of send(). A producer's own retries are not sends.
struct SendOutcome {
  std::string producer;
  Told told = Told::pending;
  std::int32_t partition = -1;
  Offset offset;
  ErrorCode error = ErrorCode::none;
  std::shared_ptr<const SentTransaction> transaction;
  int incarnation = 0;  // How often the producer had been started.

  // In a transaction, an ack promises nothing until the commit has succeeded too.
  [[nodiscard]] bool promised() const {
    return told == Told::acked && (!transaction || transaction->told == Ending::committed);
  }
};

// One application message.
struct SentRecord {
  std::string topic;  // Empty once that topic has been deleted.
  std::string label;
  std::vector<SendOutcome> sends;
  std::optional<std::string> key;  // Of its first send.
  bool tombstone = false;
  bool vouched_for = false;  // The program that was given it has exited with status 0.

  [[nodiscard]] bool was_told(Told told) const {
    return std::ranges::find(sends, told, &SendOutcome::told) != sends.end();
  }
  [[nodiscard]] bool promised() const {
    return vouched_for || std::ranges::any_of(sends, &SendOutcome::promised);
  }
};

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

  std::string topic;
  RecordList records;
  std::string group;  // Empty without one.
  Positions positions;
  std::vector<Gap> gaps;
};

// Where a processor or a job takes records, and how far it has come.
struct Flow {
  std::string input;
  std::string output;  // Each of these three may be empty.
  std::string service;
  std::string database;
  Positions done;
};

class ClientHistory {
 public:
  // Notes a send, and returns the callback that notes its outcome.
  [[nodiscard]] OnDelivery note_send(const std::string& producer, const ProducerRecord& sent,
                                     const std::shared_ptr<SentTransaction>& transaction = nullptr);

  // The same, but it returns the record's place, and which of its sends this is.
  std::pair<std::size_t, std::size_t> add_send(const std::string& producer,
                                               const std::string& topic, const RecordView& sent,
                                               const std::shared_ptr<SentTransaction>& transaction);
  [[nodiscard]] SendOutcome& outcome(std::size_t record, std::size_t send) {
    return records_[record].sends[send];
  }
  void vouch_for(const std::string& topic, const std::string& label) {
    for (const std::size_t place : find(label)) {
      if (records_[place].topic == topic) records_[place].vouched_for = true;
    }
  }
  // The records of a topic that has been deleted are not judged.
  void forget(const std::string& topic);

  // In the order of their first sends.
  [[nodiscard]] const std::deque<SentRecord>& records() const { return records_; }
  // The places in records() of those with this label: one for each topic that it was sent to.
  [[nodiscard]] const std::vector<std::size_t>& find(const std::string& label) const;
  // Null if it has not been sent there.
  [[nodiscard]] const SentRecord* find(const std::string& topic, const std::string& label) const {
    for (const std::size_t place : find(label)) {
      if (records_[place].topic == topic) return &records_[place];
    }
    return nullptr;
  }

  // The applications that a topic's records pass through, the nearest first.
  [[nodiscard]] std::vector<std::string> downstream_of(const std::string& topic) const;

  std::map<std::string, ConsumedRecords> read;
  std::map<std::string, ErrorCode> last_error;  // Each client's last failed call.
  std::map<std::string, int> starts;            // How often each client has been started.

  std::set<std::string> outside_topics;  // Those that other people's programs have written to.
  std::string incomplete;                // Why some of their records are missing here, if any are.

  // With the user's program in the script: the value that holds a label, and the way back.
  std::function<std::string(const std::string& label)> value_for;
  LabelFinder find_labels;
  std::map<std::string, RecordList> printed;  // The work of a program that is a consumer.

  std::map<std::string, Flow> flows;
  std::set<std::string> services;
  struct KeptDatabase : Database {
    bool upsert = false;
  };
  std::map<std::string, KeptDatabase> databases;
  std::map<std::string, SimulatedDisk> disks;  // One for each application, on every stage.

 private:
  std::deque<SentRecord> records_;  // More may come while one of them is being judged.
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

inline std::pair<std::size_t, std::size_t> ClientHistory::add_send(
    const std::string& producer, const std::string& topic, const RecordView& sent,
    const std::shared_ptr<SentTransaction>& transaction) {
  const std::string label = short_label(label_of(sent));
  std::vector<std::size_t>& places = places_[label];
  auto place =
      std::ranges::find(places, topic, [&](std::size_t i) -> auto& { return records_[i].topic; });
  if (place == places.end()) {
    place = places.insert(place, records_.size());
    records_.push_back({topic, label, {}, {}, sent.key && !sent.value});
    if (sent.key) records_.back().key = short_label(*sent.key);
  }
  std::vector<SendOutcome>& sends = records_[*place].sends;
  if (transaction) transaction->sends.emplace_back(*place, sends.size());
  const int incarnation = starts.contains(producer) ? starts.at(producer) : 0;
  sends.push_back({.producer = producer, .transaction = transaction, .incarnation = incarnation});
  return {*place, sends.size() - 1};
}

inline OnDelivery ClientHistory::note_send(const std::string& producer, const ProducerRecord& sent,
                                           const std::shared_ptr<SentTransaction>& transaction) {
  const auto place = add_send(producer, sent.topic, {sent.key, sent.value}, transaction);
  return [this, place](const Delivery& delivery) {
    SendOutcome& outcome = records_[place.first].sends[place.second];
    outcome.told = delivery.error == ErrorCode::none ? Told::acked : Told::failed;
    outcome.partition = delivery.partition;
    outcome.offset = Offset(delivery.offset);
    outcome.error = delivery.error;
    if (outcome.told == Told::failed) last_error[outcome.producer] = delivery.error;
  };
}

inline void ClientHistory::forget(const std::string& topic) {
  outside_topics.erase(topic);
  for (std::size_t place = 0; place < records_.size(); ++place) {
    if (records_[place].topic != topic) continue;
    records_[place].topic.clear();
    std::erase(places_[records_[place].label], place);
  }
}

inline std::vector<std::string> ClientHistory::downstream_of(const std::string& topic) const {
  std::vector<std::string> names;
  std::vector<std::string> topics{topic};
  for (std::size_t i = 0; i < topics.size(); ++i) {
    for (const auto& [name, flow] : flows) {
      if (flow.input != topics[i]) continue;
      names.push_back(name);
      if (std::ranges::count(topics, flow.output) == 0) topics.push_back(flow.output);
    }
  }
  return names;
}

inline const std::vector<std::size_t>& ClientHistory::find(const std::string& label) const {
  static const std::vector<std::size_t> nowhere;
  const auto found = places_.find(label);
  return found == places_.end() ? nowhere : found->second;
}

}  // namespace minikafka
