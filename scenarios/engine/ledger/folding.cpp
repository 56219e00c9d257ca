// folding.cpp: keeps the ledger of a live cluster small.
//
// One entry stands for many records, and the judge looks only at the first. So each folding
//
//   (1) splits the entries whose records no longer fare alike (splitting.cpp);
//   (2) leaves alone the entries that are new, and those to which a try or a retry may still add;
//   (3) joins the others, if they have fared alike and are neighbours in the log;
//   (4) decides which of them keep their records' names (kept_names.cpp).
//
// Invariant: the counts of the entries add up to the records that were sent.
#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {
namespace {

constexpr std::int64_t entries_left_alone = 1000;
constexpr std::int64_t most_names_joined = 1000;

// Entries with the same text may be joined.
std::string likeness(const RecordVerdict& record) {
  const SendOutcome& send = record.sends[0];
  const Trace& trace = *record.trace;
  const SentTransaction* transaction = send.transaction.get();
  const Ending ending = transaction != nullptr ? transaction->told : Ending::committed;
  const bool has_ended = ending == Ending::committed || ending == Ending::aborted;
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}", record.topic, send.partition,
                  enum_word(send.told), enum_word(record.fate), record.besides_fate(), send.error,
                  enum_word(ending), fmt::ptr(has_ended ? nullptr : transaction),
                  send.offset.known(), trace.names.empty(), trace.searched);
  for (const Place& place : trace.places) {
    const bool open = place.status == TransactionStatus::open;
    text += fmt::format(" {} {} {} {}", place.epoch, static_cast<int>(place.status),
                        place.compacted, open ? place.producer : ProducerId());
  }
  return text;
}

// (3) With gaps between them, it is no longer known which offsets are theirs.
bool join_entries(SentRecord& first, SentRecord& second, bool even_apart) {
  std::vector<Place>& places = first.trace->places;
  std::vector<Trace::Name>& names = first.trace->names;
  const bool neighbours =
      std::ranges::equal(places, second.trace->places, {}, &Place::end, &Place::offset);
  if (!(neighbours || (even_apart && names.empty())) || std::ssize(names) >= most_names_joined) {
    return false;
  }
  first.count += second.count;
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i].end = std::max(places[i].end, second.trace->places[i].end);
  }
  std::ranges::move(second.trace->names, std::back_inserter(names));
  SendOutcome& send = first.sends[0];
  if (send.producer != second.sends[0].producer) send.producer = "one of several clients";
  if (send.transaction && send.transaction != second.sends[0].transaction) {
    send.transaction = std::make_shared<SentTransaction>(SentTransaction{send.transaction->told});
  }
  return true;
}

}  // namespace

// (2) In a flood of failures, those that were refused go first: they cannot become duplicates.
bool LiveRecords::awaits_retry(const SentRecord& record, std::int64_t later_failures) {
  const Trace& trace = *record.trace;
  const Duration age = now() - trace.tries.back()->time;
  if (record.sends[0].told != Told::failed || age >= 5min) return false;
  const bool can_wait = !trace.places.empty() || age < 3s;
  const bool has_room = later_failures < (can_wait ? most_awaiting_retry : 5000);
  if (trace.tries.back()->may_be_retried && has_room) return true;
  const std::string why = "so many sends have failed that some retries count as new records";
  doubts[record.topic] = why;
  if (!trace.places.empty()) ledger_.incomplete = "in " + record.topic + ", " + why;
  return false;
}

void LiveRecords::fold() {
  entered_ = 0;
  next_folding_ = now() + 5s;
  std::int64_t unfolded = 0;
  std::int64_t failed = 0;
  for (const auto& [id, record] : ledger_.records_) {
    if (!record.trace || !record.trace->outside) continue;
    if (record.sends[0].told != Told::pending) split_where_fates_differ(id);  // (1)
    unfolded += record.trace->folded ? 0 : 1;
    failed += !record.trace->folded && record.was_told(Told::failed) ? 1 : 0;
  }

  // (2) The entry after one that waits is left alone too: it shows whether that one is overtaken.
  std::map<std::tuple<std::string, Offset, RecordId>, bool> done;  // Whether each went wrong.
  std::set<std::pair<int, std::int32_t>> waiting;                  // Connections and partitions.
  Judge judge(ledger_, Judge::When::last_look);
  for (auto& [id, record] : ledger_.records_) {
    if (!record.trace) continue;
    Trace& trace = *record.trace;
    const SendOutcome& send = record.sends[0];
    RecordVerdict verdict = judge.judge(id, Evidence::other_records);
    trace.overtook = verdict.overtook;
    if (trace.outside && !trace.folded) {
      const bool is_new = unfolded-- <= entries_left_alone;
      failed -= send.told == Told::failed ? 1 : 0;
      if (send.told == Told::pending || awaits_retry(record, failed) ||
          std::ranges::any_of(trace.tries, &Try::waiting)) {
        waiting.insert({send.incarnation, send.partition});
      } else if (waiting.erase({send.incarnation, send.partition}) == 0 && !verdict.torn_from) {
        trace.folded = !is_new || (verdict.went_wrong() && trace.names.empty());
        if (trace.folded && !trace.names.empty()) trace.names[0].tries = trace.tries;
      }
    }
    for (Place& place : trace.places) {
      const FollowedLog& log = partitions[{record.topic, place.partition}].log;
      if (trace.folded || place.offset < log.horizon()) place.status = log.status(place);
    }
    if (trace.folded) done[{likeness(verdict), trace.first_offset(), id}] = verdict.went_wrong();
  }
  for (auto& [name, partition] : partitions) partition.log.forget_old_markers();

  const auto unnamed = [&](auto& each) { return entry(get<2>(each.first))->trace->names.empty(); };
  const bool crowded = std::ranges::count_if(done, unnamed) > entries_left_alone;
  std::vector<RecordId> right;
  std::vector<RecordId> wrong;
  for (auto next = done.begin(); next != done.end();) {
    const auto& [key, went_wrong] = *next++;
    const RecordId id = get<2>(key);
    while (next != done.end() && get<0>(next->first) == get<0>(key) &&
           join_entries(*entry(id), *entry(get<2>(next->first)), crowded)) {
      ledger_.records_.erase(get<2>(next->first));
      ++next;
    }
    (went_wrong ? wrong : right).push_back(id);
  }
  keep_names(right, wrong);  // (4)
}

}  // namespace minikafka
