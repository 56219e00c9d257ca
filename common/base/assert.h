// MK_ASSERT stops the program on a bug of ours, in every build. Never use it on a peer's input.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace minikafka {

[[noreturn]] inline void assertion_failed(const char* claim, const char* file, int line) {
  std::fprintf(stderr, "minikafka has a bug: %s:%d assumed that %s\n", file, line, claim);
  std::abort();
}

}  // namespace minikafka

#define MK_ASSERT(condition, claim) \
  ((condition) ? void() : ::minikafka::assertion_failed(claim, __FILE__, __LINE__))
