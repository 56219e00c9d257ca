// The steps that an explanation might use, and the choice among them.
#pragma once

#include "scenarios/engine/explain/trail.h"
#include "scenarios/engine/narration/log_memory.h"

namespace minikafka {

enum class Weight : std::uint8_t { routine, context, decisive };

class Clues {
 public:
  // Null is no clue, and what has been said once is not said again.
  void keep(const Step* step, Weight weight);
  void keep(const Trace* trace, Weight weight) {
    keep(trace != nullptr ? &trace->step : nullptr, weight);
  }
  // The same words for a second time, because that it happened twice is the point.
  void keep_again(const Trace& trace, std::string_view remark);

  // In the order in which they happened.
  [[nodiscard]] std::vector<Step> weightiest();

 private:
  struct Clue {
    Step step;
    Weight weight;
  };

  std::vector<Clue> clues_;
};

constexpr std::size_t story_end = SIZE_MAX;

template <class... Whats>
bool is_a(const Trace& trace) {
  return trace.event->is<Whats...>();
}

template <class... Whats>
bool is_our(const Trace& trace) {
  return trace.names_record && is_a<Whats...>(trace);
}

// How it came to be in its topic's log, or not.
void find_log_clues(const Trail& trail, const RecordVerdict& record, Clues& clues);
// How the transaction ended in which a batch was `written`, if it was in one.
void find_transaction_clues(const Trail& trail, const Trace& written, Clues& clues);
// What the applications that read it made of it.
void find_application_clues(const Trail& trail, const RecordVerdict& record, Clues& clues);

}  // namespace minikafka
