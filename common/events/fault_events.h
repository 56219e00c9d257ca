// What a scenario's message faults do to a frame.
#pragma once

#include "common/events/event.h"
#include "common/protocol/apis.h"

namespace minikafka {

// A frame between two nodes, which are named as in Event::node.
struct FrameInfo {
  std::string from;
  std::string to;
  std::int16_t api_key = 0;
  Version version = 0;
  Direction direction = Direction::request;
  Bytes frame;  // If traced.
};

// Every frame that passes the proxy, for those who asked to see the wire.
struct FramePassed {
  using Kind = Routine;
  FrameInfo frame;
};
struct FrameDropped {
  FrameInfo frame;
};
struct FrameHeld {
  FrameInfo frame;
};
struct FrameReleased {
  FrameInfo frame;
};
struct FrameRejected {
  FrameInfo frame;
  ErrorCode error = ErrorCode::none;
};

}  // namespace minikafka
