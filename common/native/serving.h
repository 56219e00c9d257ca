// What a process that serves others needs, so that its surroundings cannot stop it.
#pragma once

#include <string_view>

namespace minikafka {

// A new file gets the lowest free descriptor. If that were 2, messages would go into a segment.
// Afterwards a closed input or output still fails, and a closed standard error discards.
void occupy_standard_descriptors();

// A write to a closed pipe, or past the limit on a file's size, then fails and kills nobody.
void ignore_write_signals();

// Whether this process was started with SIGHUP ignored, as `nohup` does.
[[nodiscard]] bool ignores_hangup();

// Writes lines to standard error. If nobody reads them, they wait in memory; beyond a megabyte they
// are dropped and counted. It never throws, and waits only for a moment.
void write_log(std::string_view lines);

}  // namespace minikafka
