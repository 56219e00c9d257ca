// The frames of one run, as the rows of a sequence diagram.
#pragma once

#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {

struct Messages {
  json::array rows;
  bool more = false;  // Those after the first `most` are left out.
};

// `summary` is of the same run's steps. Each row names the step that it follows.
[[nodiscard]] Messages messages_json(const Frames& frames, std::size_t most,
                                     const RunSummary& summary);

}  // namespace minikafka::page
