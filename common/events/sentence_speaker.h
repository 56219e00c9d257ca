// One sentence for each kind of event. An event that lacks its own does not compile.
#pragma once

#include "common/events/all_events.h"
#include "common/events/sentence.h"

namespace minikafka {

struct Speaker {
  const Wording& wording;

  std::string operator()(const BrokerRegistered&) const;
  std::string operator()(const RegistrationRefused&) const;
  std::string operator()(const BrokerUnfenced&) const;
  std::string operator()(const BrokerFenced&) const;
  std::string operator()(const ShutdownRequested&) const;
  std::string operator()(const PartitionCreated&) const;
  std::string operator()(const TopicDeleted&) const;
  std::string operator()(const TopicConfigChanged&) const;
  std::string operator()(const LeaderElected&) const;
  std::string operator()(const IsrChanged&) const;
  std::string operator()(const IsrChangeRefused&) const;
  std::string operator()(const BecameLeader&) const;
  std::string operator()(const BecameFollower&) const;
  std::string operator()(const Appended&) const;
  std::string operator()(const Replicated&) const;
  std::string operator()(const LogSynced&) const;
  std::string operator()(const DuplicateSkipped&) const;
  std::string operator()(const AppendRefused&) const;
  std::string operator()(const AckDecided&) const;
  std::string operator()(const WatermarkMoved&) const;
  std::string operator()(const WatermarkFrozen&) const;
  std::string operator()(const IsrShrinkProposed&) const;
  std::string operator()(const IsrExpandProposed&) const;
  std::string operator()(const Truncated&) const;
  std::string operator()(const LogRestarted&) const;
  std::string operator()(const LogLoaded&) const;
  std::string operator()(const TornTailCut&) const;
  std::string operator()(const SegmentDeleted&) const;
  std::string operator()(const ConnectionRefused&) const;
  std::string operator()(const ControllerUnreachable&) const;
  std::string operator()(const NodeFailed&) const;
  std::string operator()(const CoordinatorLoaded&) const;
  std::string operator()(const TransactionChanged&) const;
  std::string operator()(const DecisionRecovered&) const;
  std::string operator()(const TransactionRefused&) const;
  std::string operator()(const TransactionalIdExpired&) const;
  std::string operator()(const MarkerWritten&) const;
  std::string operator()(const StableOffsetMoved&) const;
  std::string operator()(const StableOffsetHeld&) const;
  std::string operator()(const RebalanceStarted&) const;
  std::string operator()(const GenerationStarted&) const;
  std::string operator()(const GroupStabilised&) const;
  std::string operator()(const MemberRemoved&) const;
  std::string operator()(const OffsetsStored&) const;
  std::string operator()(const PendingOffsetsEnded&) const;
  std::string operator()(const OffsetsRefused&) const;
  std::string operator()(const OffsetsExpired&) const;
  std::string operator()(const GroupDeleted&) const;
  std::string operator()(const LogCompacted&) const;
  std::string operator()(const RecordQueued&) const;
  std::string operator()(const BatchSent&) const;
  std::string operator()(const BatchAcked&) const;
  std::string operator()(const BatchWillRetry&) const;
  std::string operator()(const BatchFailed&) const;
  std::string operator()(const RecordRefused&) const;
  std::string operator()(const ProducerIdAssigned&) const;
  std::string operator()(const ProducerEpochBumped&) const;
  std::string operator()(const LeaderLearned&) const;
  std::string operator()(const RecordsConsumed&) const;
  std::string operator()(const TruncationNoticed&) const;
  std::string operator()(const PositionReset&) const;
  std::string operator()(const PartitionsAssigned&) const;
  std::string operator()(const PartitionsRevoked&) const;
  std::string operator()(const PollOverdue&) const;
  std::string operator()(const MembershipLost&) const;
  std::string operator()(const CommitAnswered&) const;
  std::string operator()(const StartedAtCommit&) const;
  std::string operator()(const ProducerInitialized&) const;
  std::string operator()(const TransactionBegun&) const;
  std::string operator()(const TransactionAdopted&) const;
  std::string operator()(const OffsetsSent&) const;
  std::string operator()(const TransactionEndRequested&) const;
  std::string operator()(const TransactionEndReported&) const;
  std::string operator()(const TransactionFailed&) const;
  std::string operator()(const AbortedBatchSkipped&) const;
  std::string operator()(const FramePassed&) const;
  std::string operator()(const FrameDropped&) const;
  std::string operator()(const FrameHeld&) const;
  std::string operator()(const FrameReleased&) const;
  std::string operator()(const FrameRejected&) const;
  std::string operator()(const PointReached&) const;
  std::string operator()(const WorkAbandoned&) const;
  std::string operator()(const ApplicationStopped&) const;
  std::string operator()(const ChargeRequested&) const;
  std::string operator()(const BooksOpened&) const;
  std::string operator()(const Charged&) const;
  std::string operator()(const KeyRemembered&) const;
  std::string operator()(const ChargeDeduplicated&) const;
  std::string operator()(const BarrierSent&) const;
  std::string operator()(const BarrierArrived&) const;
  std::string operator()(const RecordHeldBack&) const;
  std::string operator()(const SinkWrote&) const;
  std::string operator()(const SinkStepped&) const;
  std::string operator()(const CheckpointCompleted&) const;
  std::string operator()(const CheckpointRestored&) const;

  // " of orders/0", unless partitions go unnamed.
  [[nodiscard]] std::string on(std::string_view preposition, const TopicPartition& partition) const;
  // The records' names if they are known, and else their offsets.
  [[nodiscard]] std::string between(const TopicPartition& partition, Offset from, Offset to) const;
  [[nodiscard]] static std::string names(BytesView batches);
  [[nodiscard]] static std::string offsets(Offset from, Offset to);
  // "1,2,3". The order of an ISR means nothing, and would only puzzle.
  [[nodiscard]] static std::string sorted(BrokerIds ids);
  [[nodiscard]] static std::string brokers(const BrokerIds& ids);
};

}  // namespace minikafka
