// Tunes malloc for a program that moves megabytes at a time.
#pragma once

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace minikafka {

// glibc gives a large buffer back to the kernel as soon as it is freed. Faulting it in again for
// the next fetch costs more than reading and sending the records.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kept_bytes = 32 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kept_bytes);
  ::mallopt(M_TRIM_THRESHOLD, kept_bytes);
#endif
}

}  // namespace minikafka
