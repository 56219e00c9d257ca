#include "scenarios/views/explain/experiments.h"

#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {

std::string kind_of(const Event& event) {
  const TopicPartition* partition = event.body->partition();
  return event.body->type().name() + (partition != nullptr ? fmt::format(" {}", *partition) : "");
}

Experiments::Experiments(const Run& as_written, Labels labels, std::function<void()> on_rerun)
    : run(as_written), labels_(std::move(labels)), on_rerun_(std::move(on_rerun)) {
  std::erase_if(script_.lines, [&](const Line& line) {
    return run.stopped_at != 0 && line.number > run.stopped_at;
  });
  Focus focus = focus_of(run.script);
  focus.on_numbers = focus.on_retries = true;
  steps = all_steps(run, focus);
  faults = transformed(filtered(script_.lines, &Line::is_fault), &Line::number);
  reruns_[faults] = rerun_of(run);
}

const Rerun& Experiments::with_only(const LineNumbers& kept) {
  if (!reruns_.contains(kept)) {
    Script script = script_;
    std::erase_if(script.lines, [&](const Line& line) {
      return line.is_fault() && !contains(kept, line.number);
    });
    reruns_[kept] = play_to_end(std::move(script)).back();
  }
  return reruns_.at(kept);
}

std::vector<Rerun> Experiments::with_settings(const Overrides& settings) {
  Script script = run.script;
  apply_overrides(script.lines, settings);
  return play_to_end(std::move(script));
}

std::vector<Rerun> Experiments::play_to_end(Script script) {
  std::vector<Rerun> reruns;
  while (true) {
    on_rerun_();
    reruns.push_back(rerun_of(simulate(script, Story::Detail::decisions)));
    const int stop = reruns.back().stopped_at;
    if (stop == run.stopped_at || !run.waits.contains(stop)) return reruns;
    // In whole milliseconds, or no script could repeat this rerun.
    const action::Wait wait{std::chrono::floor<std::chrono::milliseconds>(run.waits.at(stop))};
    find_by(script.lines, &Line::number, stop)->action = {wait, perform};
  }
}

Rerun Experiments::rerun_of(const Run& played) const {
  Rerun rerun{.stopped_at = played.stopped_at};
  for (const RecordVerdict& record : played.verdict.records) {
    if (contains(labels_, record.label)) rerun.records.push_back(record);
    if (record.went_wrong()) rerun.harmed.insert(record.label);
  }
  for (const Entry& entry : played.story) {
    const Event* event = entry.as<Event>();
    if (event != nullptr && !entry.during_setup) rerun.kinds.insert(kind_of(*event));
  }
  return rerun;
}

bool has_trouble_in_log(const RecordVerdict& record) {
  return record.fate != Fate::stored ||
         any_has(record.anomalies, &Anomaly::where, Anomaly::Where::log) ||
         !std::ranges::all_of(record.sends, &SendOutcome::promised);
}

std::set<NodeName> readers_in_trouble(const RecordVerdict& record) {
  std::set<NodeName> readers;
  // Nobody is expected to read a record that does not count.
  const bool is_due = record.fate == Fate::stored || record.fate == Fate::uncommitted;
  for (const auto& [reader, times] : record.reads) {
    const auto reading = std::ranges::find(record.readings, reader, &Reading::consumer);
    const bool is_consumer = reading != record.readings.end();
    const auto is_its_doing = [&](const Anomaly& anomaly) {
      if (anomaly.where == Anomaly::Where::reader) return anomaly.place == reader;
      return anomaly.where != Anomaly::Where::log && !is_consumer;
    };
    const bool is_once = is_consumer ? reading->times_in_group == 1
                                     : std::ranges::count(record.outputs, 1, &Arrivals::times) ==
                                           std::ssize(record.outputs);
    const bool in_trouble =
        std::ranges::any_of(record.anomalies, is_its_doing) || (is_due && !is_once);
    if (in_trouble) readers.insert(reader);
  }
  return readers;
}

bool has_trouble(const RecordVerdict& record) {
  return has_trouble_in_log(record) || !readers_in_trouble(record).empty();
}

bool fares_the_same(const RecordVerdict& one, const RecordVerdict& other) {
  if (one.fate != other.fate || one.anomalies != other.anomalies) return false;
  if (one.went_wrong()) return true;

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
  std::string text = record.meaning();
  if (text.empty()) text = "stored once, as its producer was told.";
  if (record.fate != Fate::stored) {
    for (const auto& [reader, times] : record.reads) {
      if (times == 0 || record.has(Anomaly::read_aborted, reader)) continue;
      text += fmt::format(" {} has read it {}.", reader, times_text(times));
    }
    return record.label + " is " + text;
  }

  for (const Arrivals& output : record.outputs) {
    if (!output.known || output.passed || record.has(Anomaly::repeated, output.place)) continue;
    const char* for_now = output.is_service ? " yet." : " so far.";
    text += " " + as_sentence(output.fact()) + (output.times == 0 ? for_now : ".");
  }
  for (const Reading& reading : record.readings) {
    if (reading.passed || reading.times_in_group == 1) continue;
    if (reading.times_in_group == 0 && !record.has(Anomaly::skipped)) {
      text += " " + reading.consumer + " has not read it.";
    }
    if (reading.times > 0) {
      text += fmt::format(" {} has read it {}.", reading.consumer, times_text(reading.times));
    }
  }
  return record.label + " is " + text;
}

}  // namespace minikafka
