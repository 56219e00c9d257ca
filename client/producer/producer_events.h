// What a producer does. A `batch` is empty unless it is traced.
#pragma once

#include "common/events/event.h"
#include "common/protocol/produce.h"
#include "common/records/batch.h"

namespace minikafka {

// A record has entered the accumulator.
struct RecordQueued {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Bytes value;

  std::string sentence(const Wording& words) const {
    return fmt::format("puts {} in its accumulator{}", name_values({value}),
                       words.place("for", partition));
  }
};

// There is no room for a record. In Java, send() blocks.
struct BufferFull {
  static constexpr auto importance = Importance::routine;
  std::string topic;
  Bytes value;

  std::string sentence(const Wording&) const {
    return fmt::format("makes {} wait: buffer.memory is full of batches that have no outcome yet",
                       name_values({value}));
  }
};

enum class SendReason : std::uint8_t {
  full,
  lingered,
  flushed,
  out_of_memory,
  with_another_batch,  // Another batch for the same broker was ready.
  retry,
};
struct BatchSent {
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Bytes batch;
  BrokerId broker;
  SendReason reason = SendReason::lingered;

  Subject about() const {
    return reason == SendReason::retry ? Subject::attempt : Subject::replication;
  }
  std::string sentence(const Wording& words) const {
    const Sequence first = batch.empty() ? Sequence() : Batch(batch).first_sequence();
    return fmt::format(
        "sends {}{}{} to broker {}{}", batch_text(batch),
        first.known() && words.tell_sequences ? fmt::format(" (sequence {})", first) : "",
        words.place("for", partition), broker, why());
  }
  std::string_view why() const {
    switch (reason) {
      case SendReason::full: return ": the batch is full";
      case SendReason::lingered: return ": linger.ms has passed";
      case SendReason::flushed: return ": flush() was called";
      case SendReason::out_of_memory: return ": buffer.memory is full";
      case SendReason::with_another_batch: return ", along with another batch";
      case SendReason::retry: break;
    }
    return " again";
  }
};

// The application is told of success. Under acks=0 there is no offset.
struct BatchAcked {
  static constexpr auto about = Subject::outcome;
  static constexpr auto importance = Importance::routine;
  TopicPartition partition;
  Bytes batch;
  Offset base_offset;
  Acks acks = Acks::all;

  std::string sentence(const Wording& words) const {
    const std::string start = "reports success for " + batch_text(batch) + name_keys(batch);
    if (acks == Acks::none) return start + ": with acks=0, sending is enough";
    const Offset end = base_offset + (batch.empty() ? 1 : Batch(batch).record_count());
    return fmt::format("{}, at {}{}", start, offsets_text(base_offset, end),
                       words.place("of", partition));
  }
};

inline std::string failure_text(ErrorCode error) {
  if (error == ErrorCode::network_exception) return "the connection broke with no answer";
  return error_name(error);
}

// The attempt failed, and the batch goes back into the accumulator.
struct BatchWillRetry {
  static constexpr auto about = Subject::attempt;
  TopicPartition partition;
  Bytes batch;
  ErrorCode error = ErrorCode::none;
  bool split = false;

  std::string sentence(const Wording& words) const {
    if (split) {
      return fmt::format("splits the batch of {}{} in two, and will send each half: {}",
                         batch_text(batch), words.place("for", partition), error);
    }
    return fmt::format("will retry {}{}: {}", batch_text(batch), words.place("for", partition),
                       failure_text(error));
  }
};

// The application is told of failure.
enum class FailureReason : std::uint8_t {
  not_retriable,
  no_retries_left,
  delivery_timeout,
  transaction_over
};
struct BatchFailed {
  static constexpr auto about = Subject::outcome;
  TopicPartition partition;
  Bytes batch;
  ErrorCode error = ErrorCode::none;
  FailureReason reason = FailureReason::not_retriable;

  std::string sentence(const Wording& words) const {
    const std::string start =
        "reports failure for " + batch_text(batch) + words.place("in", partition);
    switch (reason) {
      case FailureReason::not_retriable: return fmt::format("{}: {}", start, error);
      case FailureReason::no_retries_left:
        return fmt::format("{}: {}, and it has no retries left", start, failure_text(error));
      case FailureReason::transaction_over:
        return fmt::format("{}: its transaction will not commit ({})", start, error);
      case FailureReason::delivery_timeout: break;
    }
    return start + ": delivery.timeout.ms has passed";
  }
};

// A record failed before it reached the accumulator.
enum class RefusalReason : std::uint8_t {
  error,  // The error says it all.
  no_memory,
  no_metadata,
  larger_than_request,
  larger_than_buffer
};
struct RecordRefused {
  static constexpr auto about = Subject::outcome;
  std::string topic;
  Bytes value;
  ErrorCode error = ErrorCode::none;
  RefusalReason reason = RefusalReason::error;

  std::string sentence(const Wording&) const {
    return fmt::format("reports failure for {}, which never reached its accumulator: {}",
                       name_values({value}), why());
  }
  std::string why() const {
    constexpr std::array reasons{
        "", ": buffer.memory was full for max.block.ms (BufferExhaustedException in Java)",
        ": no broker told it of the partition within max.block.ms",
        ": it is larger than max.request.size", ": it is larger than buffer.memory"};
    return error_name(error) + reasons.at(static_cast<std::size_t>(reason));
  }
};

struct ProducerIdAssigned {
  static constexpr auto importance = Importance::background;
  ProducerId id;

  std::string sentence(const Wording&) const {
    return fmt::format("is given producer id {}, and numbers its records from 0", id);
  }
};

// A sequence number may never reach the log, so the producer starts its sequences again.
struct ProducerEpochBumped {
  ProducerEpoch epoch;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "starts its sequences again in producer epoch {}: one may never reach the log", epoch);
  }
};

struct ProducerInitialized {
  static constexpr auto about = Subject::transaction;
  static constexpr auto importance = Importance::background;
  std::string transactional_id;
  ProducerId id;
  ProducerEpoch epoch;

  std::string sentence(const Wording&) const {
    return fmt::format("now holds transactional.id {}, as producer {} in epoch {}",
                       transactional_id, id, epoch);
  }
};

// Nothing is sent: the coordinator hears of the transaction with its first partition.
struct TransactionBegun {
  static constexpr auto about = Subject::transaction;
  static constexpr auto importance = Importance::background;
  std::string transactional_id;

  std::string sentence(const Wording&) const { return "begins a transaction"; }
};

// A new producer has taken up an earlier one's open transaction, without fencing it.
struct TransactionAdopted {
  static constexpr auto about = Subject::transaction;
  static constexpr auto importance = Importance::background;
  std::string transactional_id;
  ProducerId id;
  ProducerEpoch epoch;

  std::string sentence(const Wording&) const {
    return fmt::format("continues the transaction of {} under its saved producer id {}, epoch {}",
                       transactional_id, id, epoch);
  }
};

// A group's positions are now part of the transaction.
struct OffsetsSent {
  static constexpr auto about = Subject::offsets;
  std::string group;
  std::vector<PartitionPosition> positions;

  std::string sentence(const Wording& words) const {
    return fmt::format("adds {} to its transaction{}", words.positions(positions),
                       words.number(", for group " + group));
  }
};

struct TransactionEndRequested {
  static constexpr auto importance = Importance::background;
  bool commit = false;

  std::string sentence(const Wording&) const {
    return fmt::format("asks its coordinator to {} the transaction", commit ? "commit" : "abort");
  }
};

// The coordinator has made the decision durable. The markers may be still to come.
struct TransactionEndReported {
  static constexpr auto about = Subject::transaction;
  bool commit = false;

  std::string sentence(const Wording&) const {
    return fmt::format("reports that its transaction is {}", commit ? "committed" : "aborted");
  }
};

// The transaction can only be aborted now; or, if it is fatal, the producer can do nothing more.
struct TransactionFailed {
  static constexpr auto about = Subject::transaction;
  ErrorCode error = ErrorCode::none;
  bool fatal = false;

  std::string sentence(const Wording&) const {
    return (fatal ? "can do nothing more, and must close: "
                  : "can only abort its transaction now: ") +
           error_name(error);
  }
};

}  // namespace minikafka
