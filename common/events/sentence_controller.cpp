// What the controller does, in words.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"

namespace minikafka {
namespace {

BrokerIds missing_from(const BrokerIds& before, const BrokerIds& after) {
  BrokerIds missing = before;
  std::erase_if(missing, [&](BrokerId broker) { return contains(after, broker); });
  return missing;
}

std::string_view why(ElectionReason reason) {
  switch (reason) {
    case ElectionReason::still_leader: return "it leads already";
    case ElectionReason::preferred_replica: return "it is the preferred replica, and in the ISR";
    case ElectionReason::first_in_isr: return "it is first in the ISR";
    case ElectionReason::eligible_replica:
      return "the ISR is empty, and it is an eligible leader replica";
    case ElectionReason::last_known_leader:
      return "no replica is known to be complete, and it was the last leader";
    case ElectionReason::unclean:
      return "it may lack committed records, but unclean election is allowed";
    case ElectionReason::no_candidate: break;
  }
  return "no live replica is sure to have every committed record";
}

}  // namespace

std::string Speaker::operator()(const BrokerRegistered& registered) const {
  const std::string start = fmt::format("registers broker {}", registered.broker);
  if (registered.arrival == Arrival::first_start) return start;
  if (registered.arrival == Arrival::after_clean_shutdown) {
    return start + ", back from a clean shutdown";
  }
  return start + ", back from a crash that may have cost it records";
}

std::string Speaker::operator()(const RegistrationRefused& refused) const {
  return fmt::format("makes broker {} wait: its session from before the restart has not expired",
                     refused.broker);
}

std::string Speaker::operator()(const BrokerUnfenced& unfenced) const {
  return fmt::format("takes broker {} into the cluster (unfences it)", unfenced.broker);
}

std::string Speaker::operator()(const BrokerFenced& fenced) const {
  if (fenced.reason == FenceReason::shut_down) {
    return fmt::format("fences broker {}: it has shut down", fenced.broker);
  }
  return fmt::format("gives up on broker {} (fences it): no heartbeat for {}", fenced.broker,
                     duration_text(fenced.session_timeout));
}

std::string Speaker::operator()(const ShutdownRequested& requested) const {
  return fmt::format("hears that broker {} wants to shut down", requested.broker);
}

std::string Speaker::operator()(const PartitionCreated& created) const {
  return fmt::format("creates {} on {}", created.partition, brokers(created.replicas));
}

std::string Speaker::operator()(const TopicDeleted& deleted) const {
  return "deletes the topic " + deleted.topic;
}

std::string Speaker::operator()(const TopicConfigChanged& changed) const {
  return fmt::format("sets {} of {} to {}", changed.key, changed.topic,
                     changed.value.value_or("its default"));
}

std::string Speaker::operator()(const LeaderElected& elected) const {
  if (!elected.leader.known()) {
    return fmt::format("leaves {} without a leader: {}", elected.partition, why(elected.reason));
  }
  return fmt::format("elects broker {} leader{}: {}", elected.leader, on("of", elected.partition),
                     why(elected.reason));
}

std::string Speaker::operator()(const IsrChanged& change) const {
  const BrokerIds left = missing_from(change.old_isr, change.isr);
  const BrokerIds joined = missing_from(change.isr, change.old_isr);
  const BrokerIds eligible = missing_from(change.elr, change.old_elr);
  const BrokerIds barred = missing_from(missing_from(change.old_elr, change.elr), change.isr);
  const std::string isr = "the ISR" + on("of", change.partition);
  const std::string members = change.isr.empty() ? "empty" : sorted(change.isr);

  std::vector<std::string> parts;
  if (!left.empty() && !joined.empty()) {
    parts.push_back(fmt::format("changes {} to {}", isr, members));
  } else if (!left.empty()) {
    parts.push_back(
        fmt::format("takes {} out of {}, which is now {}", brokers(left), isr, members));
  } else if (!joined.empty()) {
    parts.push_back(fmt::format("adds {} to {}, which is now {}{}", brokers(joined), isr, members,
                                change.old_isr.empty() ? "" : ": it has caught up"));
  }
  if (!eligible.empty()) {
    parts.push_back(fmt::format(
        "keeps {} eligible to lead (ELR): it left with every committed record", brokers(eligible)));
  }
  // A full ISR ends everyone's eligibility, which is no news.
  if (!barred.empty() && joined.empty()) {
    parts.push_back(fmt::format("no longer counts {} as eligible to lead{}", brokers(barred),
                                on("for", change.partition)));
  }
  return parts.empty() ? fmt::format("leaves {} at {}", isr, members) : join(parts, "; ");
}

std::string Speaker::operator()(const IsrChangeRefused& refused) const {
  return fmt::format("refuses broker {} its change to the ISR{}: {}", refused.leader,
                     on("of", refused.partition), refused.error);
}

}  // namespace minikafka
