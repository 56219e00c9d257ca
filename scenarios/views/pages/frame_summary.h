// frame_summary.h: what a frame says, in the few words that fit on an arrow of a sequence diagram.
#pragma once

#include "scenarios/engine/faults/frame_events.h"

namespace minikafka::page {

// "produce A, B", "ok, offset 3" or "NOT_LEADER_OR_FOLLOWER". Internal topics are left out.
[[nodiscard]] std::string frame_summary(const FrameInfo& frame);

}  // namespace minikafka::page
