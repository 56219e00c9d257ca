// Picks one record's story out of the story of its run.
#pragma once

#include "scenarios/views/explain/experiments.h"

namespace minikafka {

// One record's story, picked out of the story of its run.
//
//   own steps   the faults that are its causes, the events that name it, the end of its
//               transaction, and the removal of its offset from a log
//   turns       what else happens to its partitions, to the clients that have trouble with it, and
//   to
//               their groups and transactional ids: an election, a commit past its offset, a
//               timeout
//   routine     its ordinary way, such as being copied; told only to fill a very short story
//
// A turn is told only if its kind also happens when the causes are the only faults, so the effects
// of harmless faults stay out. Between two own steps, one turn of each kind is enough. After the
// last, turns are told only if the record is missing somewhere.
//
// A new event is an own step if it names the record. If not, it is a turn if it is about one of
// those partitions or ids, or comes from one of those clients, unless it says that it is only
// background.
//
// `kinds` are those of the rerun that has only the causes.
[[nodiscard]] std::vector<Step> story_of(const Run& run, const std::vector<Step>& all_steps,
                                         const RecordVerdict& record, const LineNumbers& causes,
                                         const std::set<std::string>& kinds);

enum class Part : std::uint8_t { none, routine, turn, own };

// Gives the part that an event has in one record's story. Call it for each event in turn, with the
// records that the event names.
using Follow = std::function<Part(const Event& event, const Labels& named)>;
[[nodiscard]] Follow follower_of(const Run& run, const RecordVerdict& record);

}  // namespace minikafka
