// The frames of one run that are worth a row in a sequence diagram. Followers and clients ask the
// same again and again, so polls that bring nothing new are left out.
#pragma once

#include "scenarios/engine/faults/frame_events.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

struct RecordedFrame {
  std::size_t entry = 0;  // How many entries of the story it follows.
  Duration time{};
  FrameInfo info;
  std::string fate;
};

class Frames {
 public:
  static constexpr std::size_t most_kept = 3000;

  // For Story::on_frame.
  void hear(const Entry& entry, std::size_t place);

  std::vector<RecordedFrame> kept;
  bool more = false;

 private:
  [[nodiscard]] bool is_worth_showing(const FrameInfo& frame);

  std::map<std::pair<NodeName, NodeName>, Bytes> last_said_;
};

}  // namespace minikafka
