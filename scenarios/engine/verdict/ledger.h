// What a script's applications did, and what their clients told them. It outlives their crashes.
#pragma once

#include <map>
#include <set>

#include "common/simulated/simulated_disk.h"
#include "minikafka/types.h"
#include "scenarios/engine/verdict/record_list.h"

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
  int life = 0;  // How often the producer had been started.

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

struct Reading {
  std::string topic;
  RecordList records;
};

// Where a processor or a job takes records, and how far it has come.
struct Flow {
  std::string input;
  std::string output;
  std::string service;  // Empty if it charges none.
  Positions done;
};

class Ledger {
 public:
  // Notes a send, and returns the callback that notes its outcome.
  [[nodiscard]] OnDelivery note_send(const std::string& producer, const std::string& topic,
                                     const std::string& label,
                                     const std::shared_ptr<SentTransaction>& transaction = nullptr);

  // In the order of their first sends.
  [[nodiscard]] const std::vector<SentRecord>& records() const { return records_; }
  // The places in records() of those with this label: one for each topic that it was sent to.
  [[nodiscard]] const std::vector<std::size_t>& find(const std::string& label) const;

  std::map<std::string, Reading> read;          // What each consumer has been handed.
  std::map<std::string, ErrorCode> last_error;  // Each client's last failed call.
  std::map<std::string, int> lives;

  std::map<std::string, Flow> flows;
  std::set<std::string> services;
  std::map<std::string, SimulatedDisk> disks;  // One for each application, on every stage.

 private:
  std::vector<SentRecord> records_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

}  // namespace minikafka
