// What the controller decides.
#pragma once

#include "common/events/event.h"

namespace minikafka {

enum class BrokerStart : std::uint8_t { first_start, after_clean_shutdown, after_crash };
struct BrokerRegistered {
  BrokerId broker;
  BrokerStart start = BrokerStart::first_start;

  bool is_news() const { return start == BrokerStart::after_crash; }
  std::string sentence(const Wording&) const {
    const std::string text = fmt::format("registers broker {}", broker);
    if (start == BrokerStart::first_start) return text;
    if (start == BrokerStart::after_clean_shutdown) {
      return text + ", back from a clean shutdown";
    }
    return text + ", back from a crash in which it may have lost records";
  }
};

// The broker has restarted, but the session of its earlier self has yet to expire.
struct RegistrationRefused {
  static constexpr auto about = Subject::waiting;
  static constexpr auto importance = Importance::warning;
  BrokerId broker;

  std::string sentence(const Wording&) const {
    return fmt::format("makes broker {} wait: its session from before the restart has not expired",
                       broker);
  }
};

// The broker has come back without this partition's log, or with less of it than was committed.
struct LogLost {
  static constexpr auto importance = Importance::warning;
  TopicPartition partition;
  BrokerId broker;

  std::string sentence(const Wording& words) const {
    return fmt::format("learns that broker {} has lost records{}, and must copy them back", broker,
                       words.place("of", partition));
  }
};

struct BrokerUnfenced {
  BrokerId broker;

  std::string sentence(const Wording&) const {
    return fmt::format("unfences broker {}: it may now lead and join an ISR", broker);
  }
};

// A fenced broker may lead nothing and be in no ISR.
enum class FenceReason : std::uint8_t { session_expired, shut_down };
struct BrokerFenced {
  BrokerId broker;
  FenceReason reason = FenceReason::session_expired;
  Duration session_timeout{};

  bool is_news() const { return reason != FenceReason::shut_down; }
  std::string sentence(const Wording&) const {
    if (reason == FenceReason::shut_down) {
      return fmt::format("fences broker {}: it has shut down", broker);
    }
    return fmt::format("fences broker {}: it has sent no heartbeat for {}", broker,
                       duration_text(session_timeout));
  }
};

struct ShutdownRequested {
  BrokerId broker;

  bool is_news() const { return false; }
  std::string sentence(const Wording&) const {
    return fmt::format("learns that broker {} wants to shut down", broker);
  }
};

// One for each partition of a new topic. The leader is the first of the ISR.
struct PartitionCreated {
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  BrokerIds replicas;
  BrokerIds isr;

  std::string sentence(const Wording&) const {
    return fmt::format("creates {} on {}", partition, brokers_text(replicas));
  }
};

struct TopicDeleted {
  std::string topic;

  std::string sentence(const Wording&) const { return "deletes the topic " + topic; }
};

struct TopicConfigChanged {
  std::string topic;
  std::string key;
  std::optional<std::string> value;  // Nothing if it went back to its default.

  std::string sentence(const Wording&) const {
    return fmt::format("sets {} of {} to {}", key, topic, value.value_or("its default"));
  }
};

struct TopicSettingsUnused {
  std::string topic;
  std::vector<std::string> names;

  std::string sentence(const Wording&) const {
    return fmt::format("accepts settings of {} that have no effect in minikafka: {}", topic,
                       join(names, ", "));
  }
};

enum class ElectionReason : std::uint8_t {
  still_leader,
  preferred_replica,
  first_in_isr,
  eligible_replica,
  last_known_leader,
  longest_log,
  unclean,
  no_candidate,  // The partition is offline, and `leader` is none.
};
struct LeaderElected {
  static constexpr auto about = Subject::election;
  TopicPartition partition;
  BrokerId leader;
  LeaderEpoch epoch;
  ElectionReason reason = ElectionReason::first_in_isr;

  bool is_warning() const { return reason == ElectionReason::unclean; }
  std::string sentence(const Wording& words) const {
    if (!leader.known()) {
      return fmt::format("leaves {} without a leader: {}", partition, why());
    }
    return fmt::format("elects broker {} leader{}: {}", leader, words.place("of", partition),
                       why());
  }
  std::string_view why() const {
    switch (reason) {
      case ElectionReason::still_leader: return "it leads already";
      case ElectionReason::preferred_replica: return "it is the preferred replica, and in the ISR";
      case ElectionReason::first_in_isr: return "it is first in the ISR";
      case ElectionReason::eligible_replica:
        return "the ISR is empty, and it is an eligible leader replica";
      case ElectionReason::last_known_leader:
        return "no replica is known to be complete, and it was the last leader";
      case ElectionReason::longest_log:
        return "no replica is known to be complete, and its log is the longest";
      case ElectionReason::unclean:
        return "it may lack committed records, but unclean election is allowed";
      case ElectionReason::no_candidate: break;
    }
    return "no live replica is sure to have every committed record";
  }
};

inline BrokerIds missing_from(const BrokerIds& before, const BrokerIds& after) {
  BrokerIds missing = before;
  std::erase_if(missing, [&](BrokerId broker) { return contains(after, broker); });
  return missing;
}

// The ISR, or the set of eligible leader replicas (ELR), has changed.
struct IsrChanged {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  BrokerIds old_isr;
  BrokerIds isr;
  BrokerIds old_elr;
  BrokerIds elr;

  // An election says already that its winner is the ISR.
  bool is_news() const { return !old_isr.empty() || isr.empty(); }
  std::string sentence(const Wording& words) const {
    const BrokerIds left = missing_from(old_isr, isr);
    const BrokerIds joined = missing_from(isr, old_isr);
    const BrokerIds eligible = missing_from(elr, old_elr);
    const BrokerIds barred = missing_from(missing_from(old_elr, elr), isr);
    const std::string name = "the ISR" + words.place("of", partition);
    const std::string members = isr.empty() ? "empty" : isr_text(isr);

    std::vector<std::string> parts;
    if (!left.empty() && !joined.empty()) {
      parts.push_back(fmt::format("changes {} to {}", name, members));
    } else if (!left.empty()) {
      parts.push_back(
          fmt::format("removes {} from {}, which is now {}", brokers_text(left), name, members));
    } else if (!joined.empty()) {
      parts.push_back(fmt::format("adds {} to {}, which is now {}{}", brokers_text(joined), name,
                                  members, old_isr.empty() ? "" : ": it has caught up"));
    }
    if (!eligible.empty()) {
      parts.push_back(
          fmt::format("keeps {} eligible to lead (ELR): it left with every committed record",
                      brokers_text(eligible)));
    }
    // A full ISR ends everyone's eligibility, so that is not said.
    if (!barred.empty() && joined.empty()) {
      parts.push_back(fmt::format("no longer counts {} as eligible to lead{}", brokers_text(barred),
                                  words.place("for", partition)));
    }
    return parts.empty() ? fmt::format("leaves {} at {}", name, members) : join(parts, "; ");
  }
};

struct IsrChangeRefused {
  static constexpr auto about = Subject::waiting;
  TopicPartition partition;
  BrokerId leader;
  ErrorCode error = ErrorCode::none;

  std::string sentence(const Wording& words) const {
    return fmt::format("refuses broker {}'s change to the ISR{}: {}", leader,
                       words.place("of", partition), error);
  }
};

}  // namespace minikafka
