// `run --step`: a recording as the screens of a terminal.
#pragma once

#include "scenarios/views/story/recording.h"

namespace minikafka {

// A recording as the screens of an 80x24 terminal, one for each step, and the keys that turn them.
class StepViewer {
 public:
  static constexpr std::size_t height = 24;

  enum class Key : std::uint8_t { other, forward, back, next_caption, first, last, quit };

  // The last screens are the report, with these chapters of the tour.
  StepViewer(Recording recording, bool colour, const Texts& chapters = {}, bool all = false);

  // At most `height` lines. Nothing on it tells of a later step.
  [[nodiscard]] Texts screen() const;
  void press(Key key);
  [[nodiscard]] bool at_end() const { return place_ + 1 == count(); }
  [[nodiscard]] const Run& run() const { return recording_.run; }

 private:
  static constexpr std::size_t room = height - 4;  // Without the heading, the keys and a gap.

  [[nodiscard]] std::size_t count() const {
    return recording_.steps.size() + ((report_.size() + room - 1) / room) - opening_;
  }
  [[nodiscard]] const RecordedStep* current() const {
    const std::size_t step = opening_ + place_;
    return step < recording_.steps.size() ? &recording_.steps[step] : nullptr;
  }
  [[nodiscard]] Texts body(const RecordedStep& shown) const;

  Recording recording_;
  bool colour_;
  Focus focus_;
  std::size_t opening_ = 0;  // The set-up lines share one screen. This is the last of them.
  Texts report_;
  std::size_t place_ = 0;
};

// Takes one key's bytes off the front of what was typed.
[[nodiscard]] StepViewer::Key take_key(std::string_view& typed);

}  // namespace minikafka
