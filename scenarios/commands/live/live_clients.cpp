#include "scenarios/commands/live/live_clients.h"

#include "common/protocol/groups.h"

namespace minikafka::page {
namespace {

using Use = ConnectionUse;

Use use_of(const auto& of_member, const NodeName& /*broker*/) {
  return {.kind = "consumer",
          .identity = of_member.member_id,
          .terms = {{"group.id=" + shorten(printable(of_member.group_id), 40), "group.id"},
                    {"member " + member_mark(of_member.member_id)}}};
}

Use use_of(const FetchRequest& fetch, const NodeName& broker) {
  Use use{.kind = "consumer", .broker = broker};
  for (const auto& topic : fetch.topics) {
    for (const auto& each : topic.partitions) use.partitions.insert({topic.name, each.index});
  }
  const bool committed = fetch.isolation == Isolation::read_committed;
  use.terms = {{committed ? "read_committed" : "read_uncommitted", "isolation.level"}};
  return use;
}

Use use_of(const ProduceRequest& produce, const NodeName& broker) {
  Use use{.kind = "producer", .broker = broker};
  for_each_batch(produce, [&](const TopicPartition& partition, Batch batch) {
    use.partitions.insert(partition);
    if (batch.producer_id().known()) use.identity = std::to_string(batch.producer_id().value);
  });
  use.terms = {{"acks=" + acks_word(produce.acks), "acks"},
               {use.identity.empty() ? "idempotence off" : "idempotence on"}};
  if (const NullableString& id = produce.transactional_id) {
    use.terms.push_back({"transactional.id=" + shorten(printable(*id), 40), "transactional.id"});
  }
  return use;
}

struct OutsideProgram {
  std::vector<TopicPartition> assigned;
  std::vector<const Use*> uses;

  [[nodiscard]] bool was_given(const Use& use) const {
    return could_have(use) && !use.partitions.empty() &&
           contains(assigned, *use.partitions.begin());
  }

  [[nodiscard]] bool could_have(const Use& use) const {
    return std::ranges::all_of(uses, [&](const Use* other) {
      const bool may_differ = use.kind == "consumer" && use.identity.empty();  // A fetch has none.
      return other->kind == use.kind && (may_differ || other->identity == use.identity) &&
             (use.broker.empty() || other->broker != use.broker);
    });
  }

  [[nodiscard]] Card card(const NodeName& name) const {
    if (uses.empty()) return {name, "client", {Term{"is connected"}}};
    Card made{name, uses[0]->kind};
    std::set<std::string> topics;
    for (const Use* use : uses) {
      for (const TopicPartition& partition : use->partitions) topics.insert(partition.topic);
      for (const Term& term : use->terms) find_or_add(made.terms, &Term::text, term);
    }
    if (topics.empty()) return made;
    const std::string names = shorten(printable(join({topics.begin(), topics.end()}, ", ")), 40);
    made.terms.insert(made.terms.begin(),
                      {(made.kind == "producer" ? "writes " : "reads ") + names});
    return made;
  }
};

}  // namespace

// A busy connection's requests are all alike, so only one in each second is read.
template <class Request>
void LiveClients::listen(std::int16_t use) {
  tap_.listen<Request>([this, use](const Tap::Call<Request>& call) {
    if (!callers_.contains(call.connection)) forget_closed_connections();
    std::map<std::int16_t, Use>& uses = callers_[call.connection].uses;
    if (uses.contains(use) && clock_.now() < uses.at(use).stale_at) return;
    if (const std::optional<Request> request = call.request()) {
      uses[use] = use_of(*request, call.frame.to);
      uses[use].stale_at = clock_.now() + 1s;
    }
  });
}

LiveClients::LiveClients(Clock& clock, Tap& tap) : clock_(clock), tap_(tap) {
  listen<ProduceRequest>(ProduceRequest::api.key);
  listen<FetchRequest>(FetchRequest::api.key);
  listen<HeartbeatRequest>(HeartbeatRequest::api.key);
  listen<SyncGroupRequest>(HeartbeatRequest::api.key);
  listen<ConsumerGroupHeartbeatRequest>(HeartbeatRequest::api.key);
  tap.listen<SyncGroupRequest>([this](const auto& call) {
    call.when_answered([this, id = call.connection](const auto& answer) {
      const auto assigned = answer ? decode_assignment(answer->assignment) : std::nullopt;
      callers_[id].assigned = assigned.value_or(std::vector<TopicPartition>{});
    });
  });
}

void LiveClients::forget_closed_connections() {
  std::erase_if(callers_,
                [&](const auto& caller) { return !tap_.callers().contains(caller.first); });
}

std::vector<Card> LiveClients::cards() {
  forget_closed_connections();
  std::map<NodeName, std::vector<OutsideProgram>> programs;
  // Those with an id come first, so that a group's members are there to take the fetches.
  for (const bool with_identity : {true, false}) {
    for (const auto& [id, name] : tap_.callers()) {
      const Caller& caller = callers_[id];
      std::vector<OutsideProgram>& alike = programs[name];
      for (const auto& entry : caller.uses) {
        const Use& use = entry.second;
        if (use.identity.empty() == with_identity) continue;
        auto owner = std::ranges::find_if(alike, [&](const auto& p) { return p.was_given(use); });
        if (owner == alike.end()) {
          owner = std::ranges::find_if(alike, [&](const auto& p) { return p.could_have(use); });
        }
        if (owner == alike.end()) owner = alike.insert(owner, OutsideProgram{caller.assigned});
        owner->uses.push_back(&use);
      }
    }
  }
  std::vector<Card> all;
  for (auto& [client_id, alike] : programs) {
    if (alike.empty()) alike.emplace_back();
    for (std::size_t i = 0; i < alike.size(); ++i) {
      all.push_back(alike[i].card(i == 0 ? client_id : fmt::format("{} ({})", client_id, i + 1)));
      all.back().client_id = client_id;
    }
  }
  return all;
}

}  // namespace minikafka::page
