// experiments.h: a run played again, with fewer faults or with other settings.
//
// A fault is left out by deleting its line. The line that mends it stays, and then does nothing.
// A `wait until` may now wait for something that never happens. The script would end there, and
// the missing fault would look like the cause of all that follows. So that line becomes a plain
// `wait`, as long as it took in the run as written, and the script is played once more.
//
// Invariant: if no line gives up, a rerun is what `minikafka run` does with the edited script.
#pragma once

#include "scenarios/views/story/step.h"

namespace minikafka {

using LineNumbers = std::vector<int>;

// What kind of event it is, and in which partition.
[[nodiscard]] std::string kind_of(const Event& event);

struct Rerun {
  // Null if this run never sent it.
  [[nodiscard]] const RecordVerdict* find(const RecordVerdict& record) const {
    const auto name = [](const RecordVerdict& each) { return std::tie(each.topic, each.label); };
    return find_by(records, name, name(record));
  }

  std::vector<RecordVerdict> records;
  std::set<std::string> kinds;  // Of its events, without the routine ones.
  int stopped_at = 0;
  std::set<std::string> harmed;  // The labels of all records that were.
};

class Experiments {
 public:
  // The run must have Story::Detail::everything, and outlive this. Reruns keep only the records
  // with these labels. `on_rerun` is called before each is played.
  Experiments(const Run& as_written, Labels labels, std::function<void()> on_rerun = [] {});

  // Each set of faults is played once, however many records are explained.
  [[nodiscard]] const Rerun& with_only(const LineNumbers& kept);
  // The first is the script as `run --set` plays it. The last is the one that went on to the end.
  // Throws InputError if the script cannot have these settings.
  [[nodiscard]] std::vector<Rerun> with_settings(const Overrides& settings);

  const Run& run;
  std::vector<Step> steps;
  LineNumbers faults;

 private:
  [[nodiscard]] std::vector<Rerun> play_to_end(Script script);
  [[nodiscard]] Rerun rerun_of(const Run& played) const;

  Labels labels_;
  std::function<void()> on_rerun_;
  Script script_ = run.script;  // As far as the run came.
  std::map<LineNumbers, Rerun> reruns_;
};

// How a record has fared. It has trouble if it went wrong, or has not got all the way through.
//
// It is not simply in its log once, with its producer told so.
[[nodiscard]] bool has_trouble_in_log(const RecordVerdict& record);
// The consumers and applications that did not read it, or put it out, exactly once.
[[nodiscard]] std::set<NodeName> readers_in_trouble(const RecordVerdict& record);
[[nodiscard]] bool has_trouble(const RecordVerdict& record);
// Of a record that went wrong, only its fate and its anomalies count.
// Of any other, so do what its producer was told and how often it was read and put out.
[[nodiscard]] bool fares_the_same(const RecordVerdict& one, const RecordVerdict& other);

// "B is lost. The producer reported success, yet..."
[[nodiscard]] std::string conclusion_of(const RecordVerdict& record);

}  // namespace minikafka
