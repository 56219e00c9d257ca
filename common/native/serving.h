// What a process that serves others needs, so that its surroundings cannot stop it.
#pragma once

namespace minikafka {

// A new file gets the lowest free descriptor. If that were 2, messages would go into a segment.
// Afterwards a closed input or output still fails, and a closed standard error discards.
void occupy_standard_descriptors();

// A write to a closed pipe, or past the limit on a file's size, then fails and kills nobody.
void ignore_write_signals();

// Whether this process was started with SIGHUP ignored, as `nohup` does.
[[nodiscard]] bool ignores_hangup();

}  // namespace minikafka
