// What a story holds about one record: the events that touch it, the decisions around it, and the
// faults that may have caused them. A `place` is an index into Run::story.
#pragma once

#include "scenarios/engine/narration/step.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

struct Occurrence {
  const Event* event = nullptr;
  Step step;
  bool names_record = false;

  [[nodiscard]] std::size_t place() const { return step.entry; }
};

class RecordHistory {
 public:
  // The run must outlive it. With `outputs`, it goes on into the topics that applications write.
  RecordHistory(const Run& run, const RecordVerdict& record, bool outputs);

  // Also those of the record's partitions that do not name it, and those of no partition.
  [[nodiscard]] const std::vector<Occurrence>& items() const { return items_; }

  [[nodiscard]] bool is_application(const NodeName& node) const {
    return focus_.applications.contains(node);
  }

  using Test = std::function<bool(const Occurrence&)>;
  // Null if there is none.
  [[nodiscard]] const Occurrence* first_after(std::size_t place, const Test& test) const;
  [[nodiscard]] const Occurrence* last_before(std::size_t place, const Test& test) const;

  // The latest fault that kept two nodes apart at some time between two places: a fault of
  // either node, or of the link between them. With no `other`, only a fault of the node itself.
  [[nodiscard]] const Step* fault_between(const NodeName& one, const NodeName& other,
                                          std::size_t from, std::size_t to) const;

 private:
  struct Fault {
    Step step;
    NodeName one;
    NodeName other;  // Empty if the one node can reach nobody.
    bool of_network = false;
    std::size_t until = SIZE_MAX;
  };

  void note_faults(const Line& line, Duration time, std::size_t place);

  Focus focus_;
  std::vector<Occurrence> items_;
  std::vector<Fault> faults_;
};

}  // namespace minikafka
