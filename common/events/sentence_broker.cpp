// What a broker does, in words.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"
#include "common/records/batch.h"

namespace minikafka {
namespace {

std::string place_of(BytesView batches) {
  const std::vector<Batch> all = split_batches(batches);
  if (all.empty()) return "";
  return " at " + Speaker::offsets(all.front().base_offset(), all.back().end_offset());
}

std::string sequence_of(BytesView batch) {
  const std::optional<Batch> first = take_batch(batch);
  return first ? fmt::format("sequence {}", first->first_sequence()) : "sequence";
}

std::string log_ending(const Speaker& speaker, const TopicPartition& partition, Offset end) {
  if (end <= Offset(0)) return "is empty";
  return "ends with " + speaker.between(partition, end - 1, end);
}

}  // namespace

std::string Speaker::operator()(const BecameLeader& became) const {
  return fmt::format("takes over as leader{} in epoch {}; its log {}", on("of", became.partition),
                     became.epoch, log_ending(*this, became.partition, became.log_end));
}

std::string Speaker::operator()(const BecameFollower& became) const {
  if (!became.leader.known()) return fmt::format("learns that {} has no leader", became.partition);
  return fmt::format("learns that broker {} is the leader{}, and follows it", became.leader,
                     on("of", became.partition));
}

std::string Speaker::operator()(const Appended& appended) const {
  const std::string start = fmt::format("appends {}{}{}", names(appended.batch),
                                        place_of(appended.batch), on("of", appended.partition));
  if (!wording.tell_acks) return start;
  if (appended.acks == Acks::none) return start + "; acks=0 gets no answer";
  if (appended.acks == Acks::leader) return start + " and answers at once (acks=1)";
  if (appended.isr.size() == 1) return start + "; acks=all, but the ISR is only itself";
  return fmt::format("{}; acks=all waits for the ISR ({})", start, sorted(appended.isr));
}

std::string Speaker::operator()(const Replicated& copied) const {
  return fmt::format("copies {}{} from broker {}", names(copied.batches),
                     on("of", copied.partition), copied.leader);
}

std::string Speaker::operator()(const LogSynced& synced) const {
  return fmt::format("syncs its log{} to disk (flush.messages)", on("of", synced.partition));
}

std::string Speaker::operator()(const DuplicateSkipped& skipped) const {
  return fmt::format("does not append {} again: it has this producer's {} at offset {}{}",
                     names(skipped.batch), sequence_of(skipped.batch), skipped.original_offset,
                     on("of", skipped.partition));
}

std::string Speaker::operator()(const AppendRefused& refused) const {
  const std::string start = "refuses " + names(refused.batch) + on("for", refused.partition);
  switch (refused.error) {
    case ErrorCode::not_enough_replicas:
      return fmt::format("{}: the ISR ({}) is below min.insync.replicas={}", start,
                         sorted(refused.isr), refused.min_insync_replicas);
    case ErrorCode::out_of_order_sequence_number:
      if (refused.batch.empty()) {
        return fmt::format("{}: sequence {} must come next", start, refused.expected_sequence);
      }
      return fmt::format("{}: it has {}, and sequence {} must come next", start,
                         sequence_of(refused.batch), refused.expected_sequence);
    case ErrorCode::not_leader_or_follower: return start + ": it is not the leader";
    default: return fmt::format("{}: {}", start, refused.error);
  }
}

std::string Speaker::operator()(const AckDecided& ack) const {
  const std::string records =
      between(ack.partition, ack.base_offset, ack.end_offset) + on("of", ack.partition);
  if (ack.error == ErrorCode::none) return "acknowledges " + records;
  const std::string_view why = ack.error == ErrorCode::request_timed_out ? "time is up"
                               : ack.error == ErrorCode::not_leader_or_follower
                                   ? "it no longer leads"
                                   : "the ISR has become too small";
  return fmt::format("stops waiting for the ISR to copy {}: {}", records, why);
}

std::string Speaker::operator()(const WatermarkMoved& moved) const {
  return fmt::format("commits {}{}: the whole ISR ({}) has {}; high watermark {}",
                     between(moved.partition, moved.from, moved.to), on("of", moved.partition),
                     sorted(moved.isr), moved.to - moved.from > 1 ? "them" : "it", moved.to);
}

std::string Speaker::operator()(const WatermarkFrozen& frozen) const {
  return fmt::format(
      "keeps the high watermark{} at {}: the ISR ({}) is below min.insync.replicas={}",
      on("of", frozen.partition), frozen.high_watermark, sorted(frozen.isr),
      frozen.min_insync_replicas);
}

std::string Speaker::operator()(const IsrShrinkProposed& shrink) const {
  return fmt::format("asks to drop {} from the ISR{}: behind for over {}", brokers(shrink.lagging),
                     on("of", shrink.partition), duration_text(shrink.max_lag));
}

std::string Speaker::operator()(const IsrExpandProposed& expand) const {
  return fmt::format("asks to add broker {} to the ISR{}: it has caught up", expand.follower,
                     on("of", expand.partition));
}

std::string Speaker::operator()(const Truncated& cut) const {
  const std::string records =
      cut.batches.empty() ? offsets(cut.new_end, cut.old_end) : names(cut.batches);
  const std::string start =
      fmt::format("deletes {} from its log{}", records, on("of", cut.partition));
  if (!cut.common_epoch.known() || cut.new_end == Offset(0)) {
    return fmt::format("{}, to match the leader, broker {}", start, cut.leader);
  }
  return fmt::format(
      "{}, to match the leader, broker {}: they agree only up to offset {}, in "
      "epoch {}",
      start, cut.leader, cut.new_end - 1, cut.common_epoch);
}

std::string Speaker::operator()(const LogRestarted& restarted) const {
  return fmt::format("starts its log{} afresh at offset {}: the leader has deleted what it lacks",
                     on("of", restarted.partition), restarted.new_start);
}

std::string Speaker::operator()(const LogLoaded& loaded) const {
  return fmt::format("{} its log{} from disk: it {}", loaded.clean_shutdown ? "loads" : "recovers",
                     on("of", loaded.partition),
                     log_ending(*this, loaded.partition, loaded.log_end));
}

std::string Speaker::operator()(const TornTailCut& torn) const {
  return fmt::format("cuts {} of a half-written batch off {}; the log now ends before offset {}",
                     count_of(torn.bytes, "byte"), torn.file, torn.log_end);
}

std::string Speaker::operator()(const SegmentDeleted& deleted) const {
  return fmt::format(
      "deletes the records{} before offset {}: {}", on("of", deleted.partition), deleted.new_start,
      deleted.reason == RetentionReason::too_old ? "they are older than retention.ms"
                                                 : "the log is larger than retention.bytes");
}

std::string Speaker::operator()(const ConnectionRefused& refused) const {
  const std::string start = refused.client_id.empty()
                                ? "closes a connection"
                                : "closes a connection of " + shorten(refused.client_id, 60);
  switch (refused.reason) {
    case CloseReason::malformed: return start + ": it sent a malformed frame";
    case CloseReason::unknown_api:
      return fmt::format("{}: minikafka does not serve API {}", start, refused.api_key);
    case CloseReason::unknown_version:
      return fmt::format("{}: minikafka does not serve that version of API {}", start,
                         refused.api_key);
    case CloseReason::too_many: break;
  }
  return start + ": there are max.connections already";
}

std::string Speaker::operator()(const ControllerUnreachable& unreachable) const {
  return "gets no answer from the controller at " + unreachable.address;
}

std::string Speaker::operator()(const NodeFailed& failed) const {
  return "stops, because it cannot go on: " + failed.why;
}

}  // namespace minikafka
