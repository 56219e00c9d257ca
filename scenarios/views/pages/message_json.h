// A frame as a row of a sequence diagram: its fields, and the few words that fit on its arrow.
#pragma once

#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {

// `summary` is of the same run's steps. The row names the step that it follows.
[[nodiscard]] JsonObject message_json(const RecordedFrame& frame, const RunSummary& summary);

}  // namespace minikafka::page
