// What a group's member or a transactional producer does, in words.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"

namespace minikafka {
namespace {

std::string partition_list(const std::vector<TopicPartition>& partitions) {
  std::vector<std::string> names;
  for (const TopicPartition& partition : partitions) names.push_back(fmt::format("{}", partition));
  return names.empty() ? "no partition" : join(names, ", ");
}

std::string position_list(const Speaker& speaker, const std::vector<PartitionPosition>& positions) {
  std::vector<std::string> parts;
  for (const auto& [partition, offset] : positions) {
    parts.push_back(fmt::format("offset {}{}", offset, speaker.on("of", partition)));
  }
  return join(parts, ", ");
}

}  // namespace

std::string Speaker::operator()(const PartitionsAssigned& assigned) const {
  return fmt::format("is given {} in generation {} of group {}",
                     partition_list(assigned.partitions), assigned.generation, assigned.group);
}

std::string Speaker::operator()(const PartitionsRevoked& revoked) const {
  const std::string partitions = partition_list(revoked.partitions);
  return revoked.lost ? "lets go of " + partitions + ", which it had lost already"
                      : "gives up " + partitions;
}

std::string Speaker::operator()(const PollOverdue& overdue) const {
  return fmt::format("leaves group {}: it has not polled for {} (max.poll.interval.ms)",
                     overdue.group, duration_text(overdue.limit));
}

std::string Speaker::operator()(const MembershipLost& lost) const {
  return fmt::format("learns that group {} has gone on without it: {}", lost.group, lost.error);
}

std::string Speaker::operator()(const CommitAnswered& commit) const {
  const std::string positions = position_list(*this, commit.positions);
  if (commit.error != ErrorCode::none) {
    return fmt::format("fails to commit {}: {}", positions, commit.error);
  }
  return "commits " + positions + (commit.automatic ? " (enable.auto.commit)" : "");
}

std::string Speaker::operator()(const StartedAtCommit& started) const {
  return fmt::format("starts reading {} at offset {}, which its group has committed",
                     started.partition, started.offset);
}

std::string Speaker::operator()(const ProducerInitialized& producer) const {
  return fmt::format("now holds transactional.id {}, as producer {} in epoch {}",
                     producer.transactional_id, producer.id, producer.epoch);
}

std::string Speaker::operator()(const TransactionBegun& /*begun*/) const {
  return "begins a transaction";
}

std::string Speaker::operator()(const TransactionAdopted& resumed) const {
  return fmt::format("takes up the transaction of {} under its saved producer id {}, epoch {}",
                     resumed.transactional_id, resumed.id, resumed.epoch);
}

std::string Speaker::operator()(const OffsetsSent& sent) const {
  return fmt::format("adds {} to its transaction, for group {}",
                     position_list(*this, sent.positions), sent.group);
}

std::string Speaker::operator()(const TransactionEndRequested& end) const {
  return fmt::format("asks its coordinator to {}", end.commit ? "commit" : "abort");
}

std::string Speaker::operator()(const TransactionEndReported& end) const {
  return fmt::format("reports that its transaction is {}", end.commit ? "committed" : "aborted");
}

std::string Speaker::operator()(const TransactionFailed& failed) const {
  return fmt::format(failed.fatal ? fmt::runtime("can do nothing more, and must close: {}")
                                  : fmt::runtime("can only abort its transaction now: {}"),
                     failed.error);
}

std::string Speaker::operator()(const AbortedBatchSkipped& skipped) const {
  return fmt::format("skips {}{}: the transaction was aborted", names(skipped.batch),
                     on("in", skipped.partition));
}

}  // namespace minikafka
