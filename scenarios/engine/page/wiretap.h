// The frames of a run that are worth a row in a sequence diagram.
#pragma once

#include "scenarios/engine/runner/story.h"

namespace minikafka::page {

struct Frame {
  std::size_t entry = 0;  // How many entries come before it, in a story without frames.
  Duration time{};
  FrameInfo info;
  std::string fate;
};

struct Frames {
  std::vector<Frame> kept;
  bool more = false;
};

// Runs the script again to listen. Polls that bring no news are left out, and all after `most`.
[[nodiscard]] Frames wiretap(const Script& script, std::size_t most);

}  // namespace minikafka::page
