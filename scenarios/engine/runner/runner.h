// runner.h: runs the lines of a script on a stage, one at a time.
//
//   set-up lines --> the other lines --> settle --> answers to `ask` --> verdict
//
// The runner is ordinary sequential code, and the nodes and clients are callbacks. They run only
// while a line waits. So in the simulator no time passes between two lines: `send` and then `crash`
// crashes a broker that has not yet heard of the record.
//
// Invariant: it knows the cluster only through Stage, so the same lines mean the same in the
//            simulator, on real processes and on Apache Kafka.
#pragma once

#include "scenarios/engine/runner/actions.h"

namespace minikafka {

struct Runner : RunContext {
  Runner(Stage& on, Story& into) : RunContext{on, into} { story.begin(observer); }
  // What the nodes do as the stage is taken down is no part of the story.
  ~Runner() { story.close(); }

  // Returns when the line is done: false if it gave up, so that a script cannot go on. What it has
  // to say goes into the story.
  bool run(const Line& next);

  [[nodiscard]] Verdict verdict();
};

// Runs a configured script from its first line to the verdict. `story` must be the stage's sink, if
// it has one. Throws InputError, before anything starts, if the stage cannot run some line.
[[nodiscard]] Run run_script(Script script, Stage& stage, Story& story, Program* program = nullptr);
// The same in the simulator, with the script's seed.
[[nodiscard]] Run simulate(Script script, Story::Detail detail = Story::Detail::outcome,
                           StoryListener* listener = nullptr, bool show_wire = false);

}  // namespace minikafka
