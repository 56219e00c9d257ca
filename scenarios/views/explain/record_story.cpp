// One record's story, picked out of the story of its run.
//
//   own steps   the faults that are its causes, the events that name it, the end of its
//               transaction, and the removal of its offset from a log
//   turns       what else happens to its partitions, to the clients that have trouble with it, and
//               to their groups and transactional ids: an election, a commit past its offset, a
//               timeout
//   routine     its ordinary way, such as being copied; told only to fill a very short story
//
// A turn is told only if its kind also happens when the causes are the only faults, so the effects
// of harmless faults stay out. Between two own steps, one turn of each kind is enough. After the
// last, turns are told only if the record is missing somewhere. If an output has it twice, the
// commit that ends the repeating is told too.
//
// A new event is an own step if it names the record. If not, it is a turn if it is about one of
// those partitions or ids, or comes from one of those clients, unless it says that it is only
// background.
#include "broker/log/log_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/views/explain/explanation.h"

namespace minikafka {
namespace {

struct Candidate {
  Step step;
  Part part = Part::none;
  std::string kind;
  std::size_t gap = 0;        // How many own steps come before it.
  std::size_t most_told = 1;  // Of the steps that have the same words.
};

// A line of the script that breaks nothing is a turn, if it has words: it may add a client.
Part part_of_line(const Run& run, const Line& line, const RecordVerdict& record,
                  const LineNumbers& causes) {
  if (const auto* send = line.as<action::Send>()) {
    return send->timestamp && contains(send->labels, record.label) ? Part::own : Part::none;
  }
  if (!contains(causes, line.number)) {
    return line.is_fault() || line.purpose == Purpose::repair ? Part::none : Part::turn;
  }
  // The frames that it catches tell more than the line that arms it.
  const bool fired = std::ranges::find(run.faults, line.number, &FaultOutcome::line)->fired;
  return line.as<action::Arm>() != nullptr && fired ? Part::none : Part::own;
}

std::vector<Candidate> candidates_in(Experiments& experiments, const RecordVerdict& record,
                                     const LineNumbers& causes) {
  const std::set<std::string>& kinds = experiments.with_only(causes).kinds;
  const Follow follow = follower_of(experiments.run, record);
  std::vector<Candidate> all;
  std::size_t gap = 0;
  for (const Step& step : experiments.steps) {
    const Line* line = experiments.run.story[step.entry].as<Line>();
    Part part = Part::none;
    if (step.event && step.line != 0) {
      part = contains(causes, step.line) ? Part::own : Part::none;
    } else if (step.event) {
      part = follow(*step.event, step.records);
    } else if (step.kind == Step::Kind::event) {
      part = part_of_line(experiments.run, *line, record, causes);
    }
    // If faults are its causes, its story starts with the first of them, or when it is sent.
    const bool too_early = part == Part::turn && all.empty() && !causes.empty();
    if (part == Part::none || too_early) continue;
    Candidate next{step, part, step.event ? kind_of(*step.event) : line->text, gap};
    if (step.event && part == Part::turn && !kinds.contains(next.kind)) continue;
    // A coordinator and its client both tell of a refusal, and one is enough. Any other failure
    // does not stand for a success of its kind.
    if (part == Part::turn && step.error() != ErrorCode::none) {
      const EventBody& event = *step.event->body;
      const bool is_refusal = !event.id().empty() && event.positions().empty();
      next.kind = error_name(step.error()) + (is_refusal ? "" : next.kind);
    }
    if (step.is<LogLoaded, SegmentDeleted, RecordsDeleted>() && part == Part::own) {
      next.step.text += ", and " + record.label + " is gone";
    }
    if (part == Part::own) {
      ++gap;
      if (step.is<RecordQueued>()) next.step.text += ": the application has sent it again";
      // That it is read or charged for a second time is the point. A retry is only counted.
      const auto* caught = step.event ? step.event->as<FrameCaught>() : nullptr;
      const bool of_retry = step.is<DuplicateSkipped>() ||
                            (caught != nullptr && caught->fate == FrameCaught::lost) ||
                            step.error() != ErrorCode::none;
      if (!of_retry) next.most_told = 2;
    }
    all.push_back(std::move(next));
  }
  return all;
}

// A failure that its producer was told of is the end of its story.
bool is_missing_somewhere(const RecordVerdict& record) {
  if (record.fate == Fate::absent && record.sends.back().told == Told::failed) return false;
  return (record.fate != Fate::stored && record.fate != Fate::duplicated) ||
         any_has(record.outputs, &Arrivals::times, 0) ||
         any_has(record.readings, &Reading::times_in_group, 0);
}

// Of each kind in a gap, the gravest turn, and a broker's before a client's. Among equals, the one
// that is nearest to the own step which it may explain.
void thin_out_turns(std::vector<Candidate>& all, const RecordVerdict& record) {
  const std::size_t last_gap = std::ranges::count(all, Part::own, &Candidate::part);
  const auto weight = [&](const Candidate* turn) {
    const auto place = static_cast<std::int64_t>(turn->step.entry);
    const bool gives_reason = turn->step.event && is_server(turn->step.event->node);
    return std::tuple(gives_reason, turn->step.importance(), turn->gap < last_gap ? place : -place);
  };
  const bool is_missing = is_missing_somewhere(record);
  const bool is_twice_in_output = std::ranges::any_of(record.outputs, [](const Arrivals& output) {
    return !output.is_service && output.times > 1;
  });
  std::map<std::pair<std::size_t, std::string>, std::vector<Candidate*>> alike;
  for (Candidate& each : all) {
    if (each.part != Part::turn) continue;
    each.part = Part::none;
    const bool commits = each.step.event && !each.step.event->body->positions().empty();
    const bool explains_end = (each.step.event && is_missing) || (commits && is_twice_in_output);
    if (each.gap < last_gap || explains_end) alike[{each.gap, each.kind}].push_back(&each);
  }
  for (const auto& [kind, turns] : alike) std::ranges::max(turns, {}, weight)->part = Part::turn;
  std::erase_if(all, [](const Candidate& each) { return each.part == Part::none; });
}

// The same words are not told again and again. Each cause is told, even in another's words.
void fold_repeats(std::vector<Candidate>& all) {
  std::map<std::tuple<std::string, std::string, int>, std::vector<Candidate*>> alike;
  std::map<std::pair<std::string, Labels>, int> copies;
  for (Candidate& each : all) {
    if (!each.step.event) continue;
    const bool routine = each.part == Part::routine;
    // After the second, one more copy in a log is nothing new, although it has another offset.
    const bool is_further =
        each.step.is<Appended>() && ++copies[{each.kind, each.step.records}] > 2;
    if (is_further) each.most_told = 1;
    const std::string& words = routine || is_further ? each.kind : each.step.text;
    // If several clients take the same turn, as a group's members do, the first stands for all.
    const bool in_turn = each.part == Part::turn && !is_server(each.step.event->node);
    alike[{routine || in_turn ? "" : each.step.who, words, each.step.line}].push_back(&each);
  }
  for (const auto& [words, same] : alike) {
    const std::size_t told = std::min(same.size(), same[0]->most_told);
    if (told == 2) same[1]->step.text += ", a second time";
    if (told < same.size() && same[0]->part == Part::own) {
      same[told - 1]->step.text +=
          same[0]->step.is<Appended>()
              ? fmt::format(", and {} more", times_text(std::ssize(same) - 1))
              : fmt::format(" ({} times in all)", same.size());
    }
    for (Candidate* extra : same | std::views::drop(told)) extra->part = Part::none;
  }
  std::erase_if(all, [](const Candidate& each) { return each.part == Part::none; });
}

}  // namespace

std::vector<Step> story_of(Experiments& experiments, const RecordVerdict& record,
                           const LineNumbers& causes) {
  constexpr std::size_t short_story = 5;
  std::vector<Candidate> all = candidates_in(experiments, record, causes);
  thin_out_turns(all, record);
  fold_repeats(all);
  while (all.size() > short_story && any_has(all, &Candidate::part, Part::routine)) {
    all.erase(std::ranges::find(all, Part::routine, &Candidate::part));
  }
  return transformed(all, &Candidate::step);
}

}  // namespace minikafka
