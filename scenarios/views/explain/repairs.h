// repairs.h: which changes of settings save a record, under all the faults of its script?
//
//   (1) Try each alone: the usual safe settings, each of the script's own settings back at its
//       default, each other choice of an application's options, and a group of its own for a
//       client.
//   (2) Try each of the script's variants, and shrink one that works.
//   (3) If nothing has worked, try the safe settings and the defaults all at once, and shrink that.
//
// A record that was harmed, by an anomaly, is saved when it has none, even if its producer is then
// told of a failure. Any other must get all the way through.
#pragma once

#include "scenarios/views/explain/experiments.h"

namespace minikafka {

struct Repair {
  std::vector<Override> settings;
  RecordVerdict record;            // Under them.
  std::vector<std::string> costs;  // The guarantees that they give up.
  Labels harms;                    // Other records, which only these settings harm.
};

struct Repairs {
  std::vector<Repair> found;  // The best come first.
  std::int64_t tried = 0;
  // Single changes that `run --set` cannot show to work, by the `wait until` that then gives up.
  std::vector<std::pair<Override, int>> unfinished;
};

// What a setting such as "commit=before" gives up. Empty if it gives up no guarantee.
[[nodiscard]] std::string cost_of(std::string_view setting);

// Tries nothing for a record that has no trouble.
[[nodiscard]] Repairs find_repairs(Experiments& experiments, const RecordVerdict& record);

// The flags of the search that tests a repair, with the script's other settings. The first is its
// --claim, if the record breaks one. Empty if no workload takes the repair.
[[nodiscard]] std::vector<std::string> explore_flags(const Run& run, const RecordVerdict& record,
                                                     const std::vector<Line>& causes,
                                                     const Repair& repair);

}  // namespace minikafka
