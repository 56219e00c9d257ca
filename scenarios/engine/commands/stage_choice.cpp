#include "scenarios/engine/commands/stage_choice.h"

#include <fmt/format.h>

#include "common/asio/child_process.h"
#include "common/asio/real_disk.h"
#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/stages/real_stages.h"

namespace minikafka {
namespace {

struct StoppedBySignal : std::runtime_error {
  StoppedBySignal() : runtime_error("interrupted") {}
};

// Real time passes slowly. This says so on standard error whenever the story falls silent.
class WaitingNotice final : public StoryListener {
 public:
  WaitingNotice(Clock& clock, StoryListener* next) : clock_(clock), next_(next) {}

  void hear(const Entry& entry) override {
    if (const Line* line = entry.as<Line>()) {
      doing_ = shorten(printable(line->text), 50);
      since_ = clock_.now();
      due_ = since_ + interval;
    }
    if (next_ != nullptr) next_->hear(entry);
  }

  void time_passes(Duration now) override {
    if (next_ != nullptr) next_->time_passes(now);
    if (clock_.now() < due_) return;
    due_ = clock_.now() + interval;
    fmt::print(stderr, "          ... {}s so far: {}\n", (clock_.now() - since_) / 1s, doing_);
  }

 private:
  static constexpr Duration interval = 5s;

  Clock& clock_;
  StoryListener* next_;
  std::string doing_;
  Time since_ = clock_.now();
  Time due_ = since_ + interval;
};

Run run_on(Stage& stage, const Arguments& arguments, Script script, Story& story) {
  stage.faults().show_wire = arguments.has("wire");
  return run_script(std::move(script), stage, story);
}

Run run_for_real(const Arguments& arguments, Script script, Story::Detail detail,
                 StoryListener* listener) {
  const std::optional<std::string> kafka_home = arguments.text("kafka-home");
  raise_open_file_limit();
  EventLoop loop;
  loop.on_stop_signal([] { throw StoppedBySignal(); });
  TemporaryFolder folder;
  const auto keep_logs = [&] {
    if (!kafka_home) return;
    folder.keep();
    fmt::print(stderr, "Kafka's logs and data are kept in {}\n", folder.path());
  };

  WaitingNotice notice(loop, listener);
  Story story(std::max(detail, Story::Detail::decisions), &notice);
  const RealStageOptions where{loop, folder.path(), &story};
  const std::unique_ptr<Stage> stage =
      kafka_home ? make_kafka_stage(where, *kafka_home) : make_processes_stage(where);
  try {
    Run run = run_on(*stage, arguments, std::move(script), story);
    if (!run.passed()) keep_logs();
    return run;
  } catch (const StoppedBySignal&) {
    throw;
  } catch (const std::runtime_error&) {
    keep_logs();
    throw;
  }
}

}  // namespace

std::vector<Flag> stage_flags() {
  return {{"on", "sim|processes|kafka",
           "Where it runs: in the simulator (the default), on one minikafka process for each "
           "node, or on Apache Kafka."},
          {"kafka-home", "DIR", "For --on kafka: a folder with Kafka's jars in libs/."}};
}

Run run_on_chosen_stage(const Arguments& arguments, Script script, Story::Detail detail,
                        StoryListener* listener) {
  const std::vector<std::string> stages{"sim", "processes", "kafka"};
  const std::string name = arguments.text("on").value_or("sim");
  if (!contains(stages, name)) {
    throw InputError("--on takes sim, processes or kafka" + did_you_mean(name, stages));
  }
  if ((name == "kafka") != arguments.has("kafka-home")) {
    throw InputError("--on kafka and --kafka-home DIR go together");
  }
  if (name != "sim") return run_for_real(arguments, std::move(script), detail, listener);

  Story story(detail, listener);
  EventSink* sink = detail == Story::Detail::outcome ? nullptr : &story;
  const std::unique_ptr<Stage> stage = make_simulated_stage(script.seed, sink);
  return run_on(*stage, arguments, std::move(script), story);
}

}  // namespace minikafka
