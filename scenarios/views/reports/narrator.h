// Prints a story as text while it happens: its steps, and a drawing at each snapshot.
#pragma once

#include "scenarios/views/reports/text_page.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {

class Narrator final : public StoryListener {
 public:
  // Without a script, for a live cluster.
  explicit Narrator(TextPage& page, const Script* script = nullptr)
      : page_(page), script_(script), builder_(script != nullptr ? focus_of(*script) : Focus{}) {}

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override { print(builder_.take_finished(now)); }
  // Prints all that is being held back.
  void flush() { print(builder_.take_all()); }

 private:
  void print(const std::vector<Step>& steps);
  void print(const Snapshot& snapshot);

  TextPage& page_;
  const Script* script_;  // Until its heading is printed.
  StepBuilder builder_;
  std::vector<std::string> last_drawing_;
  bool timed_ = false;
};

// "Variant safe: acks=all." Empty for a script as it was written.
[[nodiscard]] std::string changed_settings(const Script& script);

// Draws the replicas' logs, aligned by offset, in 80 columns:
//
//     orders/0         offset:  0  |  1
//     broker 1  leader, in ISR  A  |  B
//     broker 2  in ISR          A  |
//                                  ^ high watermark 1
[[nodiscard]] std::vector<std::string> draw(const Snapshot& snapshot);

}  // namespace minikafka
