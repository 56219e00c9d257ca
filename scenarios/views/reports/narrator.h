// Prints a story as text while it happens: its steps, and a drawing at each snapshot.
#pragma once

#include "scenarios/views/reports/text_page.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {

class Narrator final : public StoryListener {
 public:
  // For a live cluster.
  explicit Narrator(TextPage& page) : page_(page), builder_(Focus{}) {}
  // For a script, whose heading it prints before the first entry.
  Narrator(TextPage& page, const Script& script);

  void hear(const Entry& entry) override;
  void time_passes(Duration now) override { print(builder_.take_finished(now)); }
  // Prints all that is being held back.
  void flush() { print(builder_.take_all()); }

 private:
  void print(const std::vector<Step>& steps);
  void print(const Snapshot& snapshot);

  TextPage& page_;
  StepBuilder builder_;
  std::string title_;
  std::string settings_;
  std::string defaults_;
  std::vector<std::string> last_drawing_;
  bool timed_ = false;
};

// "Variant safe: acks=all." Empty for a script as it was written.
[[nodiscard]] std::string changed_settings(const Script& script);
// Each as a command line has it: "p:acks=1".
[[nodiscard]] std::vector<std::string> override_texts(const std::vector<Override>& overrides);

}  // namespace minikafka
