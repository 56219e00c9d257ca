// What a story holds about one record: the events that touch it, the decisions around it, and the
// faults that may be to blame. A `place` is an index into Run::story.
#pragma once

#include "scenarios/engine/narration/focus.h"
#include "scenarios/engine/narration/step.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

struct Trace {
  const Event* event = nullptr;
  Step step;
  bool names_record = false;

  [[nodiscard]] std::size_t place() const { return step.entry; }
};

class Trail {
 public:
  // The run must outlive it. With `outputs`, it goes on into the topics that applications write.
  Trail(const Run& run, const RecordVerdict& record, bool outputs);

  // Also those of the record's partitions that do not name it, and those of no partition.
  [[nodiscard]] const std::vector<Trace>& traces() const { return traces_; }

  [[nodiscard]] bool is_application(const NodeName& node) const {
    return focus_.applications.contains(node);
  }

  using Test = std::function<bool(const Trace&)>;
  // Null if there is none.
  [[nodiscard]] const Trace* first_after(std::size_t place, const Test& test) const;
  [[nodiscard]] const Trace* last_before(std::size_t place, const Test& test) const;

  // The latest fault that kept two nodes apart at some time between two places: one that struck
  // either node, or the link between them. With no `other`, only one that struck the node itself.
  [[nodiscard]] const Step* fault_between(const NodeName& one, const NodeName& other,
                                          std::size_t from, std::size_t to) const;

 private:
  struct Fault {
    Step step;
    NodeName one;
    NodeName other;  // Empty if it parts the one from everyone.
    bool of_network = false;
    std::size_t until = SIZE_MAX;
  };

  void note_faults(const Line& line, Duration time, std::size_t place);

  Focus focus_;
  std::vector<Trace> traces_;
  std::vector<Fault> faults_;
};

}  // namespace minikafka
