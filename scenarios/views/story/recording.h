// recording.h: a run with a snapshot of the cluster for each step, so that a view can also go back.
//
// The recorder builds the steps while the run goes on, and looks at the cluster whenever an entry
// has made or changed one. An event comes after its change, so that look is taken at once. A line
// enters the story before it acts, so its look waits until time passes or the next line comes.
#pragma once

#include "scenarios/views/story/cluster_watcher.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {

// The frames of one run that are worth a row in a sequence diagram. Followers and clients ask the
// same again and again, so polls that bring nothing new are left out.
struct RecordedFrame {
  std::size_t entry = 0;  // How many entries of the story it follows.
  Duration time{};
  FrameInfo info;
  std::string fate;
};

// "produce A, B", "ok, offset 3" or "NOT_LEADER_OR_FOLLOWER". `fields` are the frame's.
[[nodiscard]] std::string frame_summary(const FrameInfo& frame, const Field& fields);

struct Frames {
  static constexpr std::size_t most_kept = 3000;

  void keep(RecordedFrame frame) {
    more = kept.size() == most_kept;
    if (!more) kept.push_back(std::move(frame));
  }

  std::vector<RecordedFrame> kept;
  bool more = false;
};

struct RecordedStep {
  Step step;
  Moment moment;  // With what the step tells, and nothing that a later one does.
};

struct Recording {
  Run run;
  std::vector<RecordedStep> steps;
  Moment ending;
  Frames frames;  // Only from the simulator.
};

// The stage must have its nodes in this process, and the story must have every detail.
class Recorder : public StoryListener {
 public:
  // A total under load changes with each record, and only its last entry needs a look. `totals`
  // names those entries. Without it, there is a look at each change.
  explicit Recorder(const Script& script, std::optional<std::set<std::size_t>> totals = {})
      : builder_(focus_of(script)), totals_(std::move(totals)) {}

  void begin(Observer& observer) override { watcher_.emplace(observer); }
  void hear(const Entry& entry) override;
  void time_passes(Duration /*now*/) override {
    look();
    line_acts_ = false;
  }
  void end() override {
    look();
    ending_ = watcher_->look();
  }

  // A step that has had no look is added to `missed`.
  [[nodiscard]] Recording finish(Run run, std::set<std::size_t>* missed = nullptr);

 private:
  void look() {
    for (const std::size_t entry : std::exchange(due_, {})) moments_[entry] = watcher_->look();
  }

  StepBuilder builder_;
  std::optional<std::set<std::size_t>> totals_;
  std::optional<ClusterWatcher> watcher_;
  std::size_t entries_ = 0;
  bool line_acts_ = false;
  std::vector<std::size_t> due_;  // The entries whose look is still to be taken.
  std::map<std::size_t, Moment> moments_;
  std::optional<Duration> open_at_;  // The time of the last look, if no other entry has come since.
  Moment ending_;
};

// In the simulator.
[[nodiscard]] Recording record_steps(const Script& script);

}  // namespace minikafka
