#include "scenarios/engine/faults/faults.h"

#include "common/base/text.h"

namespace minikafka {

BrokerId broker_named(std::string_view name) {
  const std::int64_t number = parse_integer(name).value_or(-1);
  return number >= 0 && number <= INT32_MAX ? BrokerId(static_cast<std::int32_t>(number))
                                            : BrokerId{};
}

// Kafka's brokers call themselves broker-1-fetcher-0, raft-client-1 and so on. Ours do the same.
NodeName sender_named(std::string_view client_id) {
  for (const std::string_view prefix :
       {"broker-", "raft-client-", "AddPartitionsManager-client-"}) {
    if (!client_id.starts_with(prefix)) continue;
    const std::string_view rest = client_id.substr(prefix.size());
    const BrokerId broker = broker_named(rest.substr(0, rest.find('-')));
    if (broker.known()) return node_name(broker);
  }
  return NodeName(client_id);
}

std::string LinkFault::text() const {
  if (command == "cut") return join({"cut", from, "from", to}, " ");
  if (command == "isolate") return "isolate " + from;
  return join({"delay", from, "to", to, duration_text(latency)}, " ");
}

void Faults::cut(const NodeName& a, const NodeName& b) { cuts_.insert(std::minmax(a, b)); }

void Faults::isolate(const NodeName& node) { isolated_.insert(node); }

void Faults::delay(const NodeName& from, const NodeName& to, Duration latency) {
  delays_[{from, to}] = latency;
}

void Faults::heal() {
  cuts_.clear();
  isolated_.clear();
  delays_.clear();
  changed();
}

void Faults::arm(MessageFault fault) { armed_.push_back(std::move(fault)); }

void Faults::release(std::optional<std::int16_t> api_key) {
  std::erase_if(held_, [&](const auto& held) { return held.second.may_go(api_key); });
  changed();
}

void Faults::doom_held_responses(const NodeName& sender) {
  for (auto& [ticket, held] : held_) held.doomed = held.doomed || held.responder == sender;
}

std::vector<MessageFault> Faults::disarm_holds() {
  std::vector<MessageFault> holds;
  std::vector<MessageFault> others;
  for (MessageFault& fault : armed_) {
    (fault.action == MessageFault::Action::hold ? holds : others).push_back(std::move(fault));
  }
  armed_ = std::move(others);
  return holds;
}

bool Faults::holds_frame(std::optional<std::int16_t> api_key) const {
  return std::ranges::any_of(held_, [&](const auto& held) { return held.second.may_go(api_key); });
}

bool Faults::is_cut(const NodeName& a, const NodeName& b) const {
  if (a == b || (cuts_.empty() && isolated_.empty())) return false;
  return isolated_.contains(a) || isolated_.contains(b) || cuts_.contains(std::minmax(a, b));
}

Duration Faults::latency(const NodeName& from, const NodeName& to) const {
  if (delays_.empty()) return 0us;
  const auto found = delays_.find({from, to});
  return found == delays_.end() ? 0us : found->second;
}

std::int64_t Faults::requests_sent(const NodeName& from, std::int16_t api_key) const {
  const auto found = requests_.find({from, api_key});
  return found == requests_.end() ? 0 : found->second;
}

std::vector<LinkFault> Faults::links() const {
  std::vector<LinkFault> all;
  for (const auto& [a, b] : cuts_) all.push_back({"cut", a, b});
  for (const NodeName& node : isolated_) all.push_back({"isolate", node});
  for (const auto& [ends, latency] : delays_) {
    all.push_back({"delay", ends.first, ends.second, latency});
  }
  return all;
}

std::optional<MessageFault> Faults::catch_frame(const FrameInfo& frame, bool may_hold) {
  if (frame.from == controller_name || frame.to == controller_name) return std::nullopt;
  const auto match = std::ranges::find_if(armed_, [&](const MessageFault& fault) {
    return (may_hold || fault.action != MessageFault::Action::hold) &&
           fault.api_key == frame.api_key && fault.direction == frame.direction &&
           (fault.from.empty() || fault.from == frame.from) &&
           (fault.to.empty() || fault.to == frame.to);
  });
  if (match == armed_.end()) return std::nullopt;
  const MessageFault fault = *match;
  if (--match->count == 0) armed_.erase(match);
  return fault;
}

void Faults::count_request(const NodeName& from, std::int16_t api_key) {
  // Strangers choose their own names, so there must be an end to how many are remembered.
  constexpr std::size_t most_counters = 10'000;
  if (requests_.size() < most_counters || requests_.contains({from, api_key})) {
    ++requests_[{from, api_key}];
  }
}

void Faults::changed() {
  if (on_change_) on_change_();
}

}  // namespace minikafka
