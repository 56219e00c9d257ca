// What a producer or a consumer does, in words.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"
#include "common/records/batch.h"
#include "common/records/summary.h"

namespace minikafka {
namespace {

std::string_view why(SendReason reason) {
  switch (reason) {
    case SendReason::full: return ": the batch is full";
    case SendReason::lingered: return ": linger.ms is up";
    case SendReason::flushed: return ": it is flushing";
    case SendReason::out_of_memory: return ": buffer.memory is used up";
    case SendReason::riding_along: return ", along with another batch";
    case SendReason::retry: break;
  }
  return " again";
}

std::string trouble(ErrorCode error) {
  if (error == ErrorCode::network_exception) return "the connection broke with no answer";
  return error_name(error);
}

}  // namespace

std::string Speaker::operator()(const RecordQueued& queued) const {
  return fmt::format("puts {} in its accumulator{}", name_values({queued.value}),
                     on("for", queued.partition));
}

std::string Speaker::operator()(const BatchSent& sent) const {
  BytesView bytes = sent.batch;
  const std::optional<Batch> batch = take_batch(bytes);
  const bool numbered = batch && batch->first_sequence().known();
  return fmt::format("sends {}{}{} to broker {}{}", names(sent.batch),
                     numbered ? fmt::format(" (sequence {})", batch->first_sequence()) : "",
                     on("for", sent.partition), sent.broker, why(sent.reason));
}

std::string Speaker::operator()(const BatchAcked& acked) const {
  const std::string start = "reports success for " + names(acked.batch);
  if (acked.acks == Acks::none) return start + ": with acks=0, sending is enough";
  BytesView bytes = acked.batch;
  const std::optional<Batch> batch = take_batch(bytes);
  const Offset end = acked.base_offset + (batch ? batch->record_count() : 1);
  return fmt::format("{}: {}, {}", start, acked.partition, offsets(acked.base_offset, end));
}

std::string Speaker::operator()(const BatchWillRetry& retry) const {
  return fmt::format("will retry {}{}: {}", names(retry.batch), on("for", retry.partition),
                     trouble(retry.error));
}

std::string Speaker::operator()(const BatchFailed& failed) const {
  const std::string start =
      "reports failure for " + names(failed.batch) + on("in", failed.partition);
  switch (failed.reason) {
    case FailureReason::not_retriable: return fmt::format("{}: {}", start, failed.error);
    case FailureReason::no_retries_left:
      return fmt::format("{}: {}, and it has no retries left", start, trouble(failed.error));
    case FailureReason::transaction_over: return start + ": its transaction will not commit";
    case FailureReason::delivery_timeout: break;
  }
  return start + ": delivery.timeout.ms is up";
}

std::string Speaker::operator()(const RecordRefused& refused) const {
  return fmt::format("reports failure for {}, which never reached its accumulator: {}",
                     name_values({refused.value}), refused.error);
}

std::string Speaker::operator()(const ProducerIdAssigned& assigned) const {
  return fmt::format("is given producer id {}, and numbers its records from 0", assigned.id);
}

std::string Speaker::operator()(const ProducerEpochBumped& bumped) const {
  return fmt::format("starts its sequences again in producer epoch {}: one may be missing for good",
                     bumped.epoch);
}

std::string Speaker::operator()(const LeaderLearned& learned) const {
  if (!learned.leader.known()) {
    return fmt::format("learns that {} has no leader", learned.partition);
  }
  return fmt::format("learns that broker {} is the leader{}", learned.leader,
                     on("of", learned.partition));
}

std::string Speaker::operator()(const RecordsConsumed& consumed) const {
  // The position may have moved on over markers and aborted records too.
  const Offset end = consumed.values.size() == 1 ? consumed.first_offset + 1 : consumed.position;
  return fmt::format("reads {} at {}{}", name_values(consumed.values),
                     offsets(consumed.first_offset, end), on("of", consumed.partition));
}

std::string Speaker::operator()(const TruncationNoticed& noticed) const {
  return fmt::format("finds that the new leader{} lacks what it read at {}, and goes back",
                     on("of", noticed.partition),
                     offsets(noticed.new_position, noticed.old_position));
}

std::string Speaker::operator()(const PositionReset& reset) const {
  if (!reset.old_position.known()) {
    return fmt::format("starts reading {} at offset {}", reset.partition, reset.new_position);
  }
  return fmt::format("finds no offset {}{}, and goes to offset {} (auto.offset.reset)",
                     reset.old_position, on("in", reset.partition), reset.new_position);
}

}  // namespace minikafka
