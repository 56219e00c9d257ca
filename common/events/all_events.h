// Every kind of event, for the views that must handle them all. A new event is listed here.
#pragma once

#include "common/events/application_events.h"
#include "common/events/broker_events.h"
#include "common/events/client_events.h"
#include "common/events/client_transaction_events.h"
#include "common/events/controller_events.h"
#include "common/events/coordinator_events.h"
#include "common/events/fault_events.h"

namespace minikafka {

template <class... Whats>
struct EventList {
  // Calls `visitor` with the event's own struct.
  static void visit(const Event& event, auto&& visitor) {
    (void)((event.as<Whats>() != nullptr && (visitor(*event.as<Whats>()), true)) || ...);
  }
};

using AllEvents = EventList<
    // The controller.
    BrokerRegistered, RegistrationRefused, BrokerUnfenced, BrokerFenced, ShutdownRequested,
    PartitionCreated, TopicDeleted, TopicConfigChanged, LeaderElected, IsrChanged, IsrChangeRefused,
    // Brokers.
    BecameLeader, BecameFollower, Appended, Replicated, LogSynced, DuplicateSkipped, AppendRefused,
    AckDecided, WatermarkMoved, WatermarkFrozen, IsrShrinkProposed, IsrExpandProposed, Truncated,
    LogRestarted, LogLoaded, TornTailCut, SegmentDeleted, ConnectionRefused, ControllerUnreachable,
    NodeFailed,
    // Transactions, groups and compaction.
    CoordinatorLoaded, TransactionChanged, DecisionRecovered, TransactionRefused,
    TransactionalIdExpired, MarkerWritten, StableOffsetMoved, StableOffsetHeld, RebalanceStarted,
    GenerationStarted, GroupStabilised, MemberRemoved, OffsetsStored, PendingOffsetsEnded,
    OffsetsRefused, OffsetsExpired, GroupDeleted, LogCompacted,
    // Clients.
    RecordQueued, BatchSent, BatchAcked, BatchWillRetry, BatchFailed, RecordRefused,
    ProducerIdAssigned, ProducerEpochBumped, LeaderLearned, RecordsConsumed, TruncationNoticed,
    PositionReset,
    // Clients in groups and transactions.
    PartitionsAssigned, PartitionsRevoked, PollOverdue, MembershipLost, CommitAnswered,
    StartedAtCommit, ProducerInitialized, TransactionBegun, TransactionAdopted, OffsetsSent,
    TransactionEndRequested, TransactionEndReported, TransactionFailed, AbortedBatchSkipped,
    // Faults.
    FramePassed, FrameDropped, FrameHeld, FrameReleased, FrameRejected,
    // Applications.
    PointReached, WorkAbandoned, ApplicationStopped, ChargeRequested, BooksOpened, Charged,
    KeyRemembered, ChargeDeduplicated, BarrierSent, BarrierArrived, RecordHeldBack, SinkWrote,
    SinkStepped, CheckpointCompleted, CheckpointRestored>;

}  // namespace minikafka
