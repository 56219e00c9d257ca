#include "scenarios/commands/live/live_clients.h"

#include "common/base/text.h"
#include "common/protocol/fetch.h"
#include "common/protocol/groups.h"

namespace minikafka::page {

std::string member_mark(std::string_view member_id) {
  return "…" + std::string(member_id.substr(std::max<std::size_t>(member_id.size(), 4) - 4));
}

WireListener::ConnectionId LiveClients::opened(NodeName& caller) {
  const ConnectionId id = next_.opened(caller);
  if (id != 0) callers_[id] = {caller};
  return id;
}

void LiveClients::closed(ConnectionId id, bool finished) {
  callers_.erase(id);
  next_.closed(id, finished);
}

// A busy connection's requests are all alike, so only one in each second is read.
void LiveClients::arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  next_.arrived(id, frame, correlation_id);
  if (!callers_.contains(id)) return;
  const bool syncs = frame.api_key == SyncGroupRequest::api.key;
  if (frame.direction == Direction::response) {
    if (!syncs) return;
    const auto answer = parse_response<SyncGroupRequest>(frame.frame, frame.version);
    const auto assigned = answer ? decode_assignment(answer->assignment) : std::nullopt;
    callers_.at(id).assigned = assigned.value_or(std::vector<TopicPartition>{});
    return;
  }
  std::map<std::int16_t, Use>& uses = callers_.at(id).uses;
  const std::int16_t api = syncs ? HeartbeatRequest::api.key : frame.api_key;
  if (uses.contains(api) && clock_.now() < uses.at(api).stale_at) return;
  if (std::optional<Use> use = use_of(frame)) {
    use->stale_at = clock_.now() + 1s;
    uses[api] = std::move(*use);
  }
}

std::optional<LiveClients::Use> LiveClients::use_of(const FrameInfo& request) {
  const auto parse = [&]<class Request>(Request) {
    return request.api_key == Request::api.key
               ? parse_request<Request>(request.frame, request.version)
               : std::nullopt;
  };
  const auto as_member = [](const auto& sent) {
    return Use{.kind = "consumer",
               .identity = sent.member_id,
               .terms = {{"group.id=" + shorten(printable(sent.group_id), 40), "group.id"},
                         {"member " + member_mark(sent.member_id)}}};
  };
  if (const auto sync = parse(SyncGroupRequest{})) return as_member(*sync);
  if (const auto heartbeat = parse(HeartbeatRequest{})) return as_member(*heartbeat);
  if (const auto fetch = parse(FetchRequest{})) {
    Use use{.kind = "consumer", .broker = request.to};
    for (const auto& topic : fetch->topics) {
      for (const auto& partition : topic.partitions) {
        use.partitions.insert({topic.name, partition.index});
      }
    }
    const bool committed = fetch->isolation == Isolation::read_committed;
    use.terms = {{committed ? "read_committed" : "read_uncommitted", "isolation.level"}};
    return use;
  }
  const auto produce = parse(ProduceRequest{});
  if (!produce) return std::nullopt;
  Use use{.kind = "producer", .broker = request.to};
  for (const auto& topic : produce->topics) {
    for (const auto& partition : topic.partitions) {
      use.partitions.insert({topic.name, partition.index});
      BytesView bytes = partition.records.bytes;
      const std::optional<Batch> batch = take_batch(bytes);
      if (batch && batch->producer_id().known()) {
        use.identity = std::to_string(batch->producer_id().value);
      }
    }
  }
  const int acks = static_cast<int>(produce->acks);
  use.terms = {{"acks=" + (acks < 0 ? "all" : std::to_string(acks)), "acks"},
               {use.identity.empty() ? "idempotence off" : "idempotence on"}};
  if (const NullableString& id = produce->transactional_id) {
    use.terms.push_back({"transactional.id=" + shorten(printable(*id), 40), "transactional.id"});
  }
  return use;
}

struct LiveClients::Program {
  NodeName client_id;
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

  [[nodiscard]] Card card() const {
    if (uses.empty()) return {client_id, "client", {Term{"is connected"}}};
    Card made{client_id, uses[0]->kind};
    std::set<std::string> topics;
    for (const Use* use : uses) {
      for (const TopicPartition& partition : use->partitions) topics.insert(partition.topic);
      for (const Term& term : use->terms) {
        if (std::ranges::count(made.terms, term.text, &Term::text) == 0) made.terms.push_back(term);
      }
    }
    if (topics.empty()) return made;
    const std::string names = shorten(printable(join({topics.begin(), topics.end()}, ", ")), 40);
    made.terms.insert(made.terms.begin(),
                      {(made.kind == "producer" ? "writes " : "reads ") + names});
    return made;
  }
};

std::vector<Card> LiveClients::cards() const {
  std::map<NodeName, std::vector<Program>> programs;
  // Those with an id come first, so that a group's members are there to take the fetches.
  for (const bool with_identity : {true, false}) {
    for (const auto& [id, caller] : callers_) {
      std::vector<Program>& alike = programs[caller.client_id];
      for (const auto& entry : caller.uses) {
        const Use& use = entry.second;
        if (use.identity.empty() == with_identity) continue;
        auto owner =
            std::ranges::find_if(alike, [&](const Program& p) { return p.was_given(use); });
        if (owner == alike.end()) {
          owner = std::ranges::find_if(alike, [&](const Program& p) { return p.could_have(use); });
        }
        if (owner == alike.end()) owner = alike.insert(owner, {caller.client_id, caller.assigned});
        owner->uses.push_back(&use);
      }
    }
  }
  std::vector<Card> all;
  for (auto& [client_id, alike] : programs) {
    if (alike.empty()) alike.push_back({client_id});
    for (std::size_t i = 0; i < alike.size(); ++i) {
      all.push_back(alike[i].card());
      all.back().client_id = client_id;
      if (i > 0) all.back().name += fmt::format(" ({})", i + 1);
    }
  }
  return all;
}

}  // namespace minikafka::page
