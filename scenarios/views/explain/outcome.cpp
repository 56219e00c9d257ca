#include "scenarios/views/explain/outcome.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/views/reports/verdict_table.h"

namespace minikafka {
namespace {

bool is_not_once(const Arrivals& output) { return output.times != 1; }

std::string times_text(std::int64_t times) { return times == 1 ? "once" : count_of(times, "time"); }

}  // namespace

bool has_trouble_in_log(const RecordVerdict& record) {
  return record.fate != Fate::stored || record.reordered || record.torn ||
         !std::ranges::all_of(record.sends, &SendOutcome::promised);
}

std::set<NodeName> readers_in_trouble(const RecordVerdict& record) {
  std::set<NodeName> readers;
  // Nobody is expected to read a record that does not count.
  const bool is_due = record.fate == Fate::stored || record.fate == Fate::uncommitted;
  for (const auto& [reader, times] : record.reads) {
    const auto reading = std::ranges::find(record.readings, reader, &Reading::consumer);
    const bool in_trouble =
        reading != record.readings.end()
            ? reading->skipped || !reading->overtook.empty() ||
                  (is_due && reading->times_in_group != 1)
            : std::ranges::any_of(record.outputs, [&](const Arrivals& output) {
                return output.skipped || output.repeated || (is_due && is_not_once(output));
              });
    if (in_trouble) readers.insert(reader);
  }
  return readers;
}

bool has_trouble(const RecordVerdict& record) {
  return has_trouble_in_log(record) || !readers_in_trouble(record).empty();
}

bool is_harmed(const RecordVerdict& record) {
  const auto was_read = [](const auto& entry) { return entry.second > 0; };
  return is_surprise(record) ||
         (record.fate == Fate::aborted && std::ranges::any_of(record.reads, was_read));
}

bool fares_the_same(const RecordVerdict& one, const RecordVerdict& other) {
  const auto verdict = [](const RecordVerdict& record) {
    return std::tuple(record.fate, record.reordered, record.torn, record.skipped_in(),
                      record.repeated_in(), record.early_reading() != nullptr, is_harmed(record));
  };
  if (verdict(one) != verdict(other)) return false;
  if (is_harmed(one)) return true;

  const auto told = [](const SendOutcome& send) {
    return std::tuple(send.told, send.error,
                      send.transaction ? send.transaction->told : Ending::open);
  };
  const auto read = [](const Reading& reading) {
    return std::min<std::int64_t>(reading.times_in_group, 2);
  };
  return std::ranges::equal(one.sends, other.sends, {}, told, told) &&
         std::ranges::equal(one.readings, other.readings, {}, read, read) &&
         std::ranges::equal(one.outputs, other.outputs, {}, &Arrivals::times, &Arrivals::times);
}

std::string conclusion_of(const RecordVerdict& record) {
  std::string text = meaning(record);
  if (text.empty()) text = "stored once, as its producer was told.";
  if (record.fate != Fate::stored) {
    for (const auto& [reader, times] : record.reads) {
      if (times > 0) text += fmt::format(" {} has read it {}.", reader, times_text(times));
    }
    return record.label + " is " + text;
  }

  for (const Arrivals& output : record.outputs) {
    if (!output.known || output.skipped || output.repeated) continue;
    if (output.times == 0) {
      text += output.is_service ? " " + output.place + " has not charged for it yet."
                                : " The committed output in " + output.place + " lacks it so far.";
    } else {
      text += output.is_service ? " " + output.place + " has charged for it "
                                : " The committed output in " + output.place + " has it ";
      text += times_text(output.times) + ".";
    }
  }
  for (const Reading& reading : record.readings) {
    if (reading.skipped || reading.times_in_group == 1) continue;
    if (reading.times_in_group == 0 && record.skipped_in().empty()) {
      text += " " + reading.consumer + " has not read it.";
    }
    if (reading.times > 0) {
      text += fmt::format(" {} has read it {}.", reading.consumer, times_text(reading.times));
    }
  }
  return record.label + " is " + text;
}

}  // namespace minikafka
