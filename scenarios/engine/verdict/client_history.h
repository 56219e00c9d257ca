// What a script's clients did, and what they were told: the half of the verdict that does not come
// from the logs. It is kept outside the clients, so it outlives their crashes.
#pragma once

#include <map>
#include <set>

#include "common/simulated/simulated_disk.h"
#include "minikafka/types.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka {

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
  std::string topic;
  std::string label;
  std::vector<SendOutcome> sends;

  [[nodiscard]] bool was_told(Told told) const {
    return std::ranges::find(sends, told, &SendOutcome::told) != sends.end();
  }
  [[nodiscard]] bool promised() const { return std::ranges::any_of(sends, &SendOutcome::promised); }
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
  std::string output;
  std::string service;  // Empty if it charges none.
  Positions done;
};

class ClientHistory {
 public:
  // Notes a send, and returns the callback that notes its outcome.
  [[nodiscard]] OnDelivery note_send(const std::string& producer, const std::string& topic,
                                     const std::string& label,
                                     const std::shared_ptr<SentTransaction>& transaction = nullptr);

  // In the order of their first sends.
  [[nodiscard]] const std::vector<SentRecord>& records() const { return records_; }
  // The places in records() of those with this label: one for each topic that it was sent to.
  [[nodiscard]] const std::vector<std::size_t>& find(const std::string& label) const;

  std::map<std::string, ConsumedRecords> read;
  std::map<std::string, ErrorCode> last_error;  // Each client's last failed call.
  std::map<std::string, int> starts;            // How often each client has been started.

  std::map<std::string, Flow> flows;
  std::set<std::string> services;
  std::map<std::string, SimulatedDisk> disks;  // One for each application, on every stage.

 private:
  std::vector<SentRecord> records_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

inline OnDelivery ClientHistory::note_send(const std::string& producer, const std::string& topic,
                                           const std::string& label,
                                           const std::shared_ptr<SentTransaction>& transaction) {
  std::vector<std::size_t>& places = places_[label];
  auto place =
      std::ranges::find(places, topic, [&](std::size_t i) -> auto& { return records_[i].topic; });
  if (place == places.end()) {
    place = places.insert(place, records_.size());
    records_.push_back({topic, label});
  }
  std::vector<SendOutcome>& sends = records_[*place].sends;
  if (transaction) transaction->sends.emplace_back(*place, sends.size());
  sends.push_back(
      {.producer = producer, .transaction = transaction, .incarnation = starts[producer]});

  return [this, record = *place, send = sends.size() - 1](const Delivery& delivery) {
    SendOutcome& outcome = records_[record].sends[send];
    outcome.told = delivery.error == ErrorCode::none ? Told::acked : Told::failed;
    outcome.partition = delivery.partition;
    outcome.offset = Offset(delivery.offset);
    outcome.error = delivery.error;
    if (outcome.told == Told::failed) last_error[outcome.producer] = delivery.error;
  };
}

inline const std::vector<std::size_t>& ClientHistory::find(const std::string& label) const {
  static const std::vector<std::size_t> nowhere;
  const auto found = places_.find(label);
  return found == places_.end() ? nowhere : found->second;
}

}  // namespace minikafka
