// What a processor, a job or a payment service does, in words.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/sentence_speaker.h"
#include "common/records/summary.h"

namespace minikafka {
namespace {

std::string name_positions(const std::vector<PartitionPosition>& sources) {
  constexpr std::size_t most_named = 4;
  if (sources.size() > most_named) return fmt::format("{} sources' offsets", sources.size());
  std::vector<std::string> texts;
  for (const auto& [partition, offset] : sources) {
    texts.push_back(fmt::format("{} at offset {}", partition, offset));
  }
  return join(texts, ", ");
}

}  // namespace

std::string Speaker::operator()(const PointReached& reached) const {
  if (reached.point == "halfway") {
    return fmt::format("is halfway through {}: between its two steps",
                       name_values({reached.value}));
  }
  return fmt::format("is at the point \"{}\"{}", reached.point,
                     reached.value.empty() ? "" : " with " + name_values({reached.value}));
}

std::string Speaker::operator()(const WorkAbandoned& work) const {
  return fmt::format(
      "cannot finish {} ({}), and {}", name_values({work.value}), work.error,
      work.rewinds ? "goes back to its group's committed offsets" : "polls on from where it is");
}

std::string Speaker::operator()(const ApplicationStopped& stopped) const {
  return fmt::format("stops working: no retry can cure {}", stopped.error);
}

std::string Speaker::operator()(const ChargeRequested& request) const {
  return fmt::format("{} {}{} to charge for {}{}",
                     request.again ? "has no answer, and asks" : "asks", request.service,
                     request.again ? " again" : "", name_values({request.value}),
                     request.key.empty() ? "" : ", under the key " + request.key);
}

std::string Speaker::operator()(const BooksOpened& books) const {
  return fmt::format("reads its books from disk: {}, and {} in the dedupe table",
                     count_of(std::ssize(books.balances), "account"),
                     count_of(std::ssize(books.keys), "key"));
}

std::string Speaker::operator()(const Charged& charge) const {
  return fmt::format("charges {} {} for {}: the balance is {}", charge.balance.account,
                     charge.price, name_values({charge.value}), charge.balance.amount);
}

std::string Speaker::operator()(const KeyRemembered& row) const {
  return fmt::format("adds {} to its dedupe table, in {}", row.key,
                     row.with_charge ? "the same write as the charge" : "a second write");
}

std::string Speaker::operator()(const ChargeDeduplicated& skipped) const {
  return fmt::format("finds {} in its dedupe table: it answers yes, and charges nothing for {}",
                     skipped.key, name_values({skipped.value}));
}

std::string Speaker::operator()(const BarrierSent& sent) const {
  return fmt::format("notes that its source {} is at offset {}, and sends barrier {} from there",
                     sent.source.partition, sent.source.offset, sent.checkpoint);
}

std::string Speaker::operator()(const BarrierArrived& barrier) const {
  return fmt::format("gets barrier {} from {} at the sink, {}", barrier.checkpoint,
                     barrier.partition,
                     barrier.missing > 0 ? fmt::format("and waits for {} more", barrier.missing)
                                         : "and has them all: the barriers are aligned");
}

std::string Speaker::operator()(const RecordHeldBack& held) const {
  return fmt::format("holds {} back: it came behind barrier {}, so it belongs to checkpoint {}",
                     name_values({held.value}), held.checkpoint, held.checkpoint + 1);
}

std::string Speaker::operator()(const SinkWrote& wrote) const {
  return fmt::format("writes {} in {}", name_values({wrote.value}), wrote.transaction);
}

std::string Speaker::operator()(const SinkStepped& sink) const {
  const std::string& name = sink.transaction;
  const std::string content = sink.values.empty() ? "empty" : name_values(sink.values);
  switch (sink.step) {
    case SinkStep::begun: return "opens " + name;
    case SinkStep::pre_committed:
      return fmt::format("pre-commits {} ({}): safe from a crash, but not yet output", name,
                         content);
    case SinkStep::committed: return fmt::format("commits {} ({})", name, content);
    case SinkStep::recommitted:
      return fmt::format("makes sure that {} is committed: checkpoint {} holds it", name,
                         sink.checkpoint);
    case SinkStep::aborted:
      return fmt::format("aborts whatever it left in {}: no checkpoint holds it", name);
    case SinkStep::lost: break;
  }
  return fmt::format("cannot commit {} ({}), and has to go on without it", name, sink.error);
}

std::string Speaker::operator()(const CheckpointCompleted& done) const {
  return fmt::format("stores checkpoint {} on disk: {}, and {}", done.checkpoint,
                     name_positions(done.sources), done.transaction);
}

std::string Speaker::operator()(const CheckpointRestored& restored) const {
  const std::string why = restored.error == ErrorCode::none
                              ? ""
                              : fmt::format("starts over after {}, and ", restored.error);
  if (restored.checkpoint == 0) return why + "finds no checkpoint: it reads from the beginning";
  return fmt::format("{}restores checkpoint {}: {}", why, restored.checkpoint,
                     name_positions(restored.sources));
}

}  // namespace minikafka
