// The little that the proxy must understand of a request's body.
#pragma once

#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {

// False only for a write with acks=0.
[[nodiscard]] bool expects_response(const FrameInfo& request);

// The frame that answers a request with this error. Empty if the request cannot be understood.
[[nodiscard]] Bytes rejection(const FrameInfo& request, ErrorCode error);

}  // namespace minikafka
