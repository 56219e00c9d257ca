// A run as data: everything that happened, in order, and how it ended. Views are made from this.
#pragma once

#include "scenarios/engine/ledger/judge.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

// How an `expect` came out. A line that gives up counts as one that did not hold.
struct Expectation {
  int line = 0;
  std::string text;
  bool held = false;
  std::string found;  // Only if it did not hold.

  // `"expect lost B" failed, because B is stored`. Alone, `found` could be taken for what is false.
  [[nodiscard]] std::string failure() const {
    return '"' + shorten(text, 200) + "\" failed, because " + found;
  }
};

// Something that the runner has to say for itself, such as that a fault never fired.
struct Remark {
  std::string text;
};

struct Entry {
  Duration time{};  // Since the opening set-up lines ended.
  bool during_setup = false;
  // A Line is entered as it starts, with its roles replaced by the nodes that had them. A Snapshot
  // comes before each caption and at the end.
  std::variant<Event, Line, Snapshot, Expectation, Remark> what;

  template <class What>
  [[nodiscard]] const What* as() const {
    return std::get_if<What>(&what);
  }
};

class StoryListener {
 public:
  virtual ~StoryListener() = default;

  // The run's observer can be used from begin() until end().
  virtual void begin(Observer& /*observer*/) {}
  virtual void end() {}
  virtual void hear(const Entry& /*entry*/) {}
  // Called while a script waits, so that a listener can show what it has been holding back.
  virtual void time_passes(Duration /*now*/) {}
};

// Give it to a stage as its sink, and then to the runner.
class Story final : public EventSink {
 public:
  enum class Detail : std::uint8_t {
    outcome,    // Only expectations and remarks.
    decisions,  // Also lines, and the events that are not routine.
    everything,
  };

  explicit Story(Detail detail, StoryListener* listener = nullptr)
      : detail_(detail), listener_(listener != nullptr ? listener : &nobody) {}

  void record(Event event) override {
    if (clock_ == nullptr || detail_ == Detail::outcome) return;
    event.time = clock_->now();
    const bool passes = on_frame && event.is<FramePassed>();
    const bool is_caught = on_frame && event.body->about() == Subject::fault;
    if (passes) return on_frame({now(), !start_, std::move(event)}, entries_.size());
    add(std::move(event));
    if (is_caught) on_frame(entries_.back(), entries_.size());
  }
  [[nodiscard]] bool wants_routine() const override { return detail_ == Detail::everything; }
  [[nodiscard]] Detail detail() const { return detail_; }

  // If set, it hears of each frame, and how many entries that follows. A frame that simply passes
  // is then no entry.
  std::function<void(const Entry&, std::size_t place)> on_frame;

  // The runner calls these.
  void begin(Observer& observer) {
    clock_ = &observer.stage().clock();
    listener_->begin(observer);
  }
  void end() { listener_->end(); }
  void close() { clock_ = nullptr; }
  void end_setup() { start_ = start_.value_or(clock_->now()); }
  void add(decltype(Entry::what) what) {
    entries_.push_back({now(), !start_, std::move(what)});
    listener_->hear(entries_.back());
  }
  void time_passes() { listener_->time_passes(now()); }

  // The entries since the last call.
  [[nodiscard]] std::deque<Entry> take() { return std::exchange(entries_, {}); }

 private:
  [[nodiscard]] Duration now() const { return start_ ? clock_->now() - *start_ : Duration{}; }

  static inline StoryListener nobody;

  Detail detail_;
  StoryListener* listener_;
  const Clock* clock_ = nullptr;
  std::optional<Time> start_;
  std::deque<Entry> entries_;
};

struct Prediction {
  int line = 0;
  std::string question;
  std::string answer;  // As of the end of the run.
  // The same as data: "lost", "2", or "A" and "A". Nothing if nobody can tell.
  std::optional<Texts> values;
};

struct FaultOutcome {
  int line = 0;
  std::string text;
  bool fired = false;  // False if it caught no frame, found no node to act on, or was not reached.
};

struct Run {
  Script script;
  std::deque<Entry> story;
  std::vector<Expectation> expectations;
  Texts remarks;
  std::string not_at_rest;  // Why the last `settle` gave up, if it did.
  std::vector<Prediction> predictions;
  Verdict verdict;
  std::vector<FaultOutcome> faults;
  std::map<int, Duration> waits;  // How long each `wait` took, by its line.
  int stopped_at = 0;             // The line that gave up, if any.

  [[nodiscard]] bool passed() const { return failures().empty(); }
  [[nodiscard]] std::vector<Expectation> failures() const {
    return filtered(expectations, std::not_fn(&Expectation::held));
  }
};

}  // namespace minikafka
