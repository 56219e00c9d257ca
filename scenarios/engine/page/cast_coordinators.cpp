// Transactions and groups: what their coordinators hold, and what their clients believe.
#include <fmt/ranges.h>

#include "broker/coordinators/coordinator_events.h"
#include "broker/replication/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"
#include "scenarios/engine/narration/log_memory.h"
#include "scenarios/engine/page/cast.h"

namespace minikafka::page {
namespace {

// Each stands for whichever brokers do that work. No client can have such a name.
const NodeName transactions_card = "transaction coordinator";
const NodeName groups_card = "group coordinator";

std::string partition_names(const std::vector<TopicPartition>& partitions) {
  return partitions.empty() ? "nothing"
                            : shorten(fmt::format("{}", fmt::join(partitions, ", ")), 40);
}

}  // namespace

// One row of a coordinator's card. Only the latest few ids have one.
void Cast::set_row(const NodeName& coordinator, const std::string& id,
                   const std::vector<std::string>& facts) {
  constexpr std::size_t most_rows = 2;
  if (std::ranges::count(cards, coordinator, &Card::name) == 0) {
    cards.push_back({coordinator, "coordinator"});
  }
  Card& holder = card(coordinator);
  Shelf& row = holder.show(id);
  row.clear();
  for (const std::string& fact : facts) row.put(Item{fact, "", true});
  if (holder.shelves.size() > most_rows) holder.shelves.erase(holder.shelves.begin());
}

void Cast::hear_transactions(const Event& event) {
  const NodeName& node = event.node;
  // A job's card has its own shelves for its many transactions.
  const auto believe = [&](const std::string& subject, std::string belief) {
    if (card(node).kind != "job") card(node).badges[subject] = std::move(belief);
  };
  if (const auto* changed = event.as<TransactionChanged>()) {
    set_row(
        transactions_card, changed->transactional_id,
        {state_name(changed->to), fmt::format("epoch {}", changed->epoch), "on broker " + node});
    actor = transactions_card;
  } else if (event.is<TransactionRefused, DecisionRecovered>()) {
    actor = transactions_card;
  } else if (const auto* marker = event.as<MarkerWritten>()) {
    arrows.push_back({transactions_card,
                      node,
                      marker->commit ? "commit" : "abort",
                      {},
                      "message",
                      marker->partition});
  } else if (const auto* initialized = event.as<ProducerInitialized>()) {
    believe("epoch", fmt::format("epoch {}", initialized->epoch));
  } else if (event.as<TransactionBegun>() != nullptr) {
    believe("transaction", "in a transaction");
  } else if (const auto* ending = event.as<TransactionEndRequested>()) {
    believe("transaction", ending->commit ? "committing" : "aborting");
    arrows.push_back({node, transactions_card, ending->commit ? "commit" : "abort"});
  } else if (const auto* ended = event.as<TransactionEndReported>()) {
    believe("transaction", ended->commit ? "✓ committed" : "aborted");
    arrows.push_back({transactions_card, node, ended->commit ? "committed" : "aborted"});
  } else if (const auto* failed = event.as<TransactionFailed>()) {
    believe("transaction", "✗ " + error_name(failed->error));
    if (failed->error == ErrorCode::producer_fenced) {
      arrows.push_back({transactions_card, node, "fenced", {}, "refused"});
    }
  } else if (const auto* skipped = event.as<AbortedBatchSkipped>()) {
    arrows.push_back({leader_of(skipped->partition), node, "aborted", record_values(skipped->batch),
                      "refused", skipped->partition});
  }
}

void Cast::hear_groups(const Event& event) {
  const NodeName& node = event.node;
  const auto commit = [&](const std::string& group, const std::vector<PartitionPosition>& offsets) {
    for (const auto& [partition, offset] : offsets) {
      partitions[partition].readers[{true, group}] = offset;
    }
  };
  if (const auto* started = event.as<GenerationStarted>()) {
    set_row(groups_card, started->group,
            {started->members.empty() ? "no members" : shorten(join(started->members, ", "), 30),
             fmt::format("generation {}", started->generation), "on broker " + node});
    actor = groups_card;
  } else if (const auto* removed = event.as<MemberRemoved>()) {
    actor = groups_card;
    if (removed->reason == RemovalReason::left) return;
    arrows.push_back({removed->member, groups_card, "silent", {}, "lost"});
  } else if (const auto* stored = event.as<OffsetsStored>();
             stored != nullptr && !stored->offsets.empty()) {
    if (!stored->pending) commit(stored->group, stored->offsets);
    actor = groups_card;
    arrows.push_back(
        {stored->member, groups_card, fmt::format("offset {}", stored->offsets[0].offset)});
  } else if (const auto* ended = event.as<PendingOffsetsEnded>()) {
    if (ended->commit) commit(ended->group, ended->offsets);
    actor = groups_card;
  } else if (const auto* refused = event.as<OffsetsRefused>()) {
    actor = groups_card;
    arrows.push_back({refused->member, groups_card, "commit", {}, "refused"});
  } else if (const auto* assigned = event.as<PartitionsAssigned>()) {
    card(node).badges["group"] = "owns " + partition_names(assigned->partitions);
    arrows.push_back({groups_card, node, fmt::format("generation {}", assigned->generation)});
  } else if (const auto* revoked = event.as<PartitionsRevoked>()) {
    card(node).badges["group"] = "owns nothing";
    for (const TopicPartition& partition : revoked->partitions) {
      partitions[partition].readers.erase({false, node});
    }
  } else if (const auto* resumed = event.as<StartedAtCommit>()) {
    partitions[resumed->partition].readers[{false, node}] = resumed->offset;
  }
}

}  // namespace minikafka::page
