// What a script's applications did, and what their clients told them. It outlives their crashes.
#pragma once

#include <map>

#include "minikafka/types.h"
#include "scenarios/engine/verdict/record_list.h"

namespace minikafka {

enum class Told : std::uint8_t { pending, acked, failed };

// One call of send(). A producer's own retries are not sends.
struct SendOutcome {
  std::string producer;
  Told told = Told::pending;
  std::int32_t partition = -1;
  Offset offset;
  ErrorCode error = ErrorCode::none;
};

// One application message.
struct SentRecord {
  std::string topic;
  std::string label;
  std::vector<SendOutcome> sends;

  [[nodiscard]] bool was_told(Told told) const {
    return std::ranges::find(sends, told, &SendOutcome::told) != sends.end();
  }
};

struct Reading {
  std::string topic;
  RecordList records;
};

class Ledger {
 public:
  // Notes a send, and returns the callback that notes its outcome.
  [[nodiscard]] OnDelivery note_send(const std::string& producer, const std::string& topic,
                                     const std::string& label);

  // In the order of their first sends.
  [[nodiscard]] const std::vector<SentRecord>& records() const { return records_; }
  // The places in records() of those with this label: one for each topic that it was sent to.
  [[nodiscard]] const std::vector<std::size_t>& find(const std::string& label) const;

  std::map<std::string, Reading> read;        // What each consumer has been handed.
  std::map<std::string, ErrorCode> last_error;  // Each client's last failed call.

 private:
  std::vector<SentRecord> records_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
};

}  // namespace minikafka
