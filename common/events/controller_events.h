// What the controller decides.
#pragma once

#include "common/events/event.h"
#include "minikafka/error_code.h"

namespace minikafka {

enum class Arrival : std::uint8_t { first_start, after_clean_shutdown, after_crash };
struct BrokerRegistered {
  BrokerId broker;
  Arrival arrival = Arrival::first_start;
};

// The broker has restarted, but the session of its earlier self has yet to expire.
struct RegistrationRefused {
  BrokerId broker;
};

struct BrokerUnfenced {
  BrokerId broker;
};

// A fenced broker may lead nothing and be in no ISR.
enum class FenceReason : std::uint8_t { session_expired, shut_down };
struct BrokerFenced {
  BrokerId broker;
  FenceReason reason = FenceReason::session_expired;
  Duration session_timeout{};
};

struct ShutdownRequested {
  BrokerId broker;
};

// One for each partition of a new topic. The leader is the first of the ISR.
struct PartitionCreated {
  TopicPartition partition;
  BrokerIds replicas;
  BrokerIds isr;
};

struct TopicDeleted {
  std::string topic;
};

struct TopicConfigChanged {
  std::string topic;
  std::string key;
  std::optional<std::string> value;  // Nothing if it went back to its default.
};

enum class ElectionReason : std::uint8_t {
  still_leader,
  preferred_replica,
  first_in_isr,
  eligible_replica,
  last_known_leader,
  unclean,
  no_candidate,  // The partition is offline, and `leader` is none.
};
struct LeaderElected {
  TopicPartition partition;
  BrokerId leader;
  LeaderEpoch epoch;
  ElectionReason reason = ElectionReason::first_in_isr;
};

// The ISR, or the set of eligible leader replicas (ELR), has changed.
struct IsrChanged {
  TopicPartition partition;
  BrokerIds old_isr;
  BrokerIds isr;
  BrokerIds old_elr;
  BrokerIds elr;
};

struct IsrChangeRefused {
  TopicPartition partition;
  BrokerId leader;
  ErrorCode error = ErrorCode::none;
};

}  // namespace minikafka
