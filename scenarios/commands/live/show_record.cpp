// `show`: all of one record, and its story: who sent it, what they were told, and what became of
// each copy. The story comes from the ledger, so it lasts as long as the record is kept there.
#include "scenarios/commands/live/live_fates.h"
#include "scenarios/engine/ledger/wire_events.h"

namespace minikafka::page {
namespace {

std::string outcome_of(const Try& tried, std::int64_t place_in_batch) {
  if (tried.acks == Acks::none) return "asks for no answer";
  if (!tried.told) return "waits for the answer";
  if (tried.told == ErrorCode::none) {
    return fmt::format("is told that it is at offset {}", tried.answer.value() + place_in_batch);
  }
  if (tried.told != ErrorCode::network_exception) return "is told " + error_name(*tried.told);
  return tried.answer ? "never gets the broker's answer" : "gets no answer";
}

// Each try, and each election after which the leader lacked one of the record's copies.
std::vector<ToldStep> steps_of(const LiveFates::Record& record, LiveRecords& live) {
  const Trace& trace = *record.entry->trace;
  const Trace::Name* name = record.name();
  std::vector<ToldStep> steps;
  const Trace::Tries none;
  for (const auto& tried : !trace.folded ? trace.tries : name != nullptr ? name->tries : none) {
    const std::vector<RecordId>& carried = tried->entries;
    const auto own = name != nullptr ? std::ranges::find(carried, name->id) : carried.end();
    const std::int64_t place = own != carried.end() ? own - carried.begin() : record.index;
    steps.push_back({Step{
        tried->time, tried->client,
        fmt::format("sends it{} to broker {} with acks={}, and {}", steps.empty() ? "" : " again",
                    tried->broker, acks_word(tried->acks), outcome_of(*tried, place))}});
  }
  for (const Place& place : trace.places) {
    const auto& partition = live.partitions[{record.entry->topic, place.partition}];
    if (partition.state_of(place, place.offset) || !place.epoch.known()) continue;
    const auto cause = std::ranges::find_if(partition.log.elections, [&](const auto& election) {
      return election.epoch > place.epoch && election.agrees_below <= place.offset + record.index;
    });
    if (cause == partition.log.elections.end()) continue;
    steps.push_back({Step{
        cause->time, node_title(node_name(cause->leader)),
        fmt::format("is elected leader in epoch {}, and lacks the copy at offset {} from epoch {}",
                    cause->epoch, place.offset + record.index, place.epoch),
        true}});
  }
  std::ranges::stable_sort(steps, {}, [](const ToldStep& told) { return told.step->time; });
  return steps;
}

void print_story(const LiveFates::Record& record, LiveRecords& live, ReportWriter& out) {
  RecordVerdict entry = *record.entry;
  const SendOutcome& send = entry.sends.back();
  out.paragraph("sender: ", fmt::format("{} ({})", send.producer, enum_word(send.told)));
  for (Place place : entry.trace->places) {
    if (!place.epoch.known()) continue;
    place.offset = place.offset + record.index;
    entry.only_on = live.replicas_holding(entry.topic, place);
    out.paragraph("copy:   ",
                  fmt::format("offset {} of {}/{} in epoch {}, now on {}", place.offset,
                              entry.topic, place.partition, place.epoch,
                              entry.only_on.empty() ? "no broker" : brokers_text(entry.only_on)));
  }
  const std::string meaning = entry.meaning();
  out.paragraph("fate:   ", meaning.empty() ? "stored, as its producer was told." : meaning,
                entry.went_wrong() ? Style::bad : Style::plain);
  out.gap();
  out.steps(steps_of(record, live));
}

void print_content(NullableBytes key, NullableBytes value, ReportWriter& out) {
  for (const auto& [title, bytes] : {std::pair("key:", key), std::pair("value:", value)}) {
    out.line(std::string(title) + (bytes ? "" : " null"));
    if (bytes) out.line("  " + std::string(*bytes));
  }
}

// From the first of these replicas that has it. Returns its epoch, or none.
LeaderEpoch print_from_log(const TopicPartition& name, Offset offset, LeaderEpoch wanted,
                           Ledger& ledger, ReportWriter& out) {
  const BrokerIds brokers =
      wanted.known() ? ledger.live->replicas_holding(name.topic, {name.index, offset, {}, wanted})
                     : without({ledger.observer.leader(name)}, BrokerId());
  LeaderEpoch epoch;
  if (brokers.empty()) return epoch;
  ledger.live->files(name, brokers[0])
      .read_batch(offset, [&](Batch batch, const RecordView& found) {
        if (found.offset != offset) return;
        epoch = batch.leader_epoch();
        if (batch.is_control()) return out.line("This is a marker, which ends a transaction.");
        print_content(found.key, found.value, out);
      });
  return epoch;
}

}  // namespace

void show_record(Ledger& ledger, std::string_view line, ReportWriter& out) {
  Words words(line);
  const TopicPartition name = take_partitions(words, ledger.observer)[0];
  const bool by_send = words.skip("send");
  const std::int64_t number = words.take_number("an offset", 0, INT64_MAX / 2);
  const LeaderEpoch wanted(words.skip("epoch") ? words.take_number("an epoch", 0, INT32_MAX) : -1);
  words.finish();

  const LiveFates fates(ledger, name.topic);
  LiveFates::Record record;
  LeaderEpoch in_log;
  if (by_send) {
    for (const LiveFates::Record& each : fates.named([](const auto&) { return true; }).first) {
      if (each.name()->id == RecordId(number)) record = each;
    }
  } else {
    in_log = print_from_log(name, Offset(number), wanted, ledger, out);
    record = fates.at(name.index, Offset(number), in_log.known() ? in_log : wanted);
  }
  refuse_if(!in_log.known() && record.entry == nullptr, "there is no such record");
  if (const Trace::Name* kept = record.name(); !in_log.known()) {
    kept != nullptr ? print_content(kept->key, kept->label, out)
                    : out.line("No log has it any more, and its value is not kept.");
  }
  out.gap();
  if (record.entry != nullptr) return print_story(record, *ledger.live, out);
  out.paragraph("", "No client has sent it since this cluster started.");
}

}  // namespace minikafka::page
