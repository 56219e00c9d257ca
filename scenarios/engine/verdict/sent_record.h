// What an application has sent, and what it was told: the half of a verdict that is not in the
// logs.
#pragma once

#include <memory>

#include "common/base/text.h"
#include "minikafka/error_code.h"
#include "scenarios/engine/verdict/enum_words.h"

namespace minikafka {

// Counts the records of a run in the order of their first sends. No number is used twice.
using RecordId = Number<struct RecordIdTag, std::int64_t>;

// One send, for as long as the ledger keeps its record.
struct SendIdentity {
  RecordId record;
  std::size_t number = 0;  // Among the sends of that record.
};

BOOST_DEFINE_FIXED_ENUM_CLASS(Told, std::uint8_t, pending, acked, failed)

// What a producer was last told of a transaction. After `failed`, it may have ended either way.
BOOST_DEFINE_FIXED_ENUM_CLASS(Ending, std::uint8_t, open, committed, aborted, failed)

struct SentTransaction {
  Ending told = Ending::open;
  std::vector<SendIdentity> sends;
  Time told_at;
};

// One call of send(). A producer's own retries are not sends.
struct SendOutcome {
  std::string producer;
  Told told = Told::pending;
  std::int32_t partition = -1;
  Offset offset;
  ErrorCode error = ErrorCode::none;
  std::shared_ptr<SentTransaction> transaction;
  // A producer promises an order only among the sends that share this number. A restart changes it.
  int incarnation = 0;
  Time sent_at;
  Duration waited{};  // Until it was told.

  // In a transaction, an ack promises nothing until the commit has succeeded too.
  [[nodiscard]] bool promised() const {
    return told == Told::acked && (!transaction || transaction->told == Ending::committed);
  }
};

struct Trace;
constexpr std::string_view unnamed_label = "(not named)";

// One application message. On a live cluster, it may stand for more that have fared alike.
struct SentRecord {
  std::string topic;
  std::string label;
  std::vector<SendOutcome> sends;
  std::optional<std::string> key;  // Of its first send.
  bool tombstone = false;
  bool vouched_for = false;  // The program that was given it has exited with status 0.
  std::int64_t count = 1;
  std::shared_ptr<Trace> trace;  // Only on a live cluster: see ledger/live_records.h.

  // Readers know a record by its label, so only of such a one can they be asked.
  [[nodiscard]] bool is_labelled() const { return count == 1 && label != unnamed_label; }
  [[nodiscard]] bool was_told(Told told) const { return any_has(sends, &SendOutcome::told, told); }
  // "failed, acked"
  [[nodiscard]] std::string told_words() const {
    return join(transformed(sends, [](auto& send) { return enum_word(send.told); }), ", ");
  }
  [[nodiscard]] bool promised() const {
    return vouched_for || std::ranges::any_of(sends, &SendOutcome::promised);
  }
};

}  // namespace minikafka
