// Prints a story as text while it happens: its steps, and drawings of the logs.
#pragma once

#include "scenarios/views/reports/text_page.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {

class Narrator final : public StoryListener {
 public:
  // For a live cluster.
  explicit Narrator(TextPage& page) : page_(page) {}
  // With `all`, it also tells what decides nothing in this script.
  Narrator(TextPage& page, const Script& script, bool all)
      : page_(page), script_(&script), all_(all), focus_(focus_of(script)) {}

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override { print(builder_.take_finished(now)); }
  void end() override { draw_waiting(); }
  // Prints all that is being held back.
  void flush() { print(builder_.take_all()); }

 private:
  void print(const std::vector<Step>& steps);
  void draw_waiting();

  TextPage& page_;
  const Script* script_ = nullptr;  // Until its heading is printed.
  bool all_ = true;
  Focus focus_;
  StepBuilder builder_{focus_};
  std::optional<Snapshot> waiting_;  // Until it is known which caption follows.
  std::map<TopicPartition, Texts> drawn_;
  bool has_new_fault_ = false;  // Since the last drawing.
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
[[nodiscard]] Texts draw(const Snapshot& snapshot, const Focus& focus = {});

}  // namespace minikafka
