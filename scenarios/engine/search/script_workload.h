// A user's script as the workload of a search: its set-up lines, and its kinds of `send`. The
// search makes up all the rest, so the script's own faults, waits and expectations play no part.
#pragma once

#include "scenarios/engine/search/claims.h"

namespace minikafka::searching {

// With no claim named, it has all that these kinds of fault could break. A search that cannot fail
// would mislead, so this throws InputError if a claim is not among those.
[[nodiscard]] Workload workload_of_script(const Script& script,
                                          const std::vector<std::string>& claims,
                                          const std::vector<std::string>& fault_kinds);

}  // namespace minikafka::searching
