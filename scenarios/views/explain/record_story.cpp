
#include <ranges>

#include "broker/log/log_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/views/explain/record_story.h"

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
Part part_of_line(const Run& run, const Line& line, const Step& step, const LineNumbers& causes) {
  if (!contains(causes, line.number)) {
    return step.fault || line.as<action::Send>() != nullptr ? Part::none : Part::turn;
  }
  // The frames that it catches tell more than the line that arms it.
  const bool fired = std::ranges::find(run.faults, line.number, &FaultOutcome::line)->fired;
  return line.as<action::Arm>() != nullptr && fired ? Part::none : Part::own;
}

std::vector<Candidate> candidates_in(const Run& run, const std::vector<Step>& steps,
                                     const RecordVerdict& record, const LineNumbers& causes,
                                     const std::set<std::string>& kinds) {
  const Follow follow = follower_of(run, record);
  std::vector<Candidate> all;
  std::size_t gap = 0;
  for (const Step& step : steps) {
    const Line* line = run.story[step.entry].as<Line>();
    Part part = Part::none;
    if (step.event && step.line != 0) {
      part = contains(causes, step.line) ? Part::own : Part::none;
    } else if (step.event) {
      part = follow(*step.event, step.records);
    } else if (step.kind == Step::Kind::event && (gap > 0 || line->is_fault())) {
      part = part_of_line(run, *line, step, causes);
    }
    if (part == Part::none) continue;
    Candidate next{step, part, step.event ? kind_of(*step.event) : line->text, gap};
    if (step.event && part == Part::turn && !kinds.contains(next.kind)) continue;
    if (step.is<LogLoaded, SegmentDeleted>()) {
      next.step.text += ", and " + record.label + " is gone";
    }
    if (part == Part::own) {
      ++gap;
      if (step.is<RecordQueued>()) next.step.text += ": the application has sent it again";
      // That it is read or charged for a second time is the point. A retry is only counted.
      const auto* caught = step.event ? step.event->as<FrameCaught>() : nullptr;
      const bool of_retry = step.is<DuplicateSkipped>() ||
                            (caught != nullptr && caught->fate == FrameCaught::lost) ||
                            (step.event && step.event->body->error() != ErrorCode::none);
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

// Of each kind in a gap, the turn that is nearest to the own step which it may explain.
void thin_out_turns(std::vector<Candidate>& all, const RecordVerdict& record) {
  const std::size_t last_gap = std::ranges::count(all, Part::own, &Candidate::part);
  std::map<std::pair<std::size_t, std::string>, std::size_t> chosen;
  for (const Candidate& each : all) {
    if (each.part != Part::turn) continue;
    const std::optional<Event>& event = each.step.event;
    if (each.gap < last_gap) {
      // What happened to a partition before the record came to it is over.
      if (each.gap > 0 || event->body->partition() == nullptr) {
        chosen[{each.gap, each.kind}] = each.step.entry;
      }
    } else if (event && is_missing_somewhere(record)) {
      chosen.try_emplace({each.gap, each.kind}, each.step.entry);
    }
  }
  std::erase_if(all, [&](const Candidate& each) {
    const auto found = chosen.find({each.gap, each.kind});
    return each.part == Part::turn && (found == chosen.end() || found->second != each.step.entry);
  });
}

// The same words are not told again and again. Each cause is told, even in another's words.
void fold_repeats(std::vector<Candidate>& all) {
  std::map<std::tuple<std::string, std::string, int>, std::vector<Candidate*>> alike;
  for (Candidate& each : all) {
    if (!each.step.event) continue;
    const bool routine = each.part == Part::routine;
    alike[{routine ? "" : each.step.who, routine ? each.kind : each.step.text, each.step.line}]
        .push_back(&each);
  }
  for (const auto& [words, same] : alike) {
    const std::size_t told = std::min(same.size(), same[0]->most_told);
    if (told == 2) same[1]->step.text += ", a second time";
    if (told < same.size() && same[0]->part == Part::own) {
      same[told - 1]->step.text += fmt::format(" ({} times in all)", same.size());
    }
    for (Candidate* extra : same | std::views::drop(told)) extra->part = Part::none;
  }
  std::erase_if(all, [](const Candidate& each) { return each.part == Part::none; });
}

}  // namespace

std::vector<Step> story_of(const Run& run, const std::vector<Step>& all_steps,
                           const RecordVerdict& record, const LineNumbers& causes,
                           const std::set<std::string>& kinds) {
  constexpr std::size_t short_story = 5;
  std::vector<Candidate> all = candidates_in(run, all_steps, record, causes, kinds);
  thin_out_turns(all, record);
  fold_repeats(all);

  std::size_t size = all.size();
  std::vector<Step> steps;
  for (Candidate& each : all) {
    if (each.part == Part::routine && size > short_story) {
      --size;
    } else {
      steps.push_back(std::move(each.step));
    }
  }
  return steps;
}

}  // namespace minikafka
