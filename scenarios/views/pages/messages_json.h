// messages_json.h: the frames of one run that are worth a row in a sequence diagram.
//
// A story with every frame would be long, so the script is simulated again to see them. Polls that
// bring nothing new are left out.
#pragma once

#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {

struct Messages {
  json::array rows;
  bool more = false;  // Those after the first `most` are left out.
};

// `summary` is of the same script's steps. Each row names the step that it follows.
[[nodiscard]] Messages messages_json(const Script& script, std::size_t most,
                                     const RunSummary& summary);

}  // namespace minikafka::page
