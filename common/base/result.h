// How things fail. Failures that Kafka expects are values; the rest end the command.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "minikafka/error_code.h"

namespace minikafka {

// MK_ASSERT stops the program on a bug of ours, in every build. Never use it on a peer's input.
[[noreturn]] inline void assertion_failed(const char* claim, const char* file, int line) {
  std::fprintf(stderr, "minikafka has a bug: %s:%d assumed that %s\n", file, line, claim);
  std::abort();
}

#define MK_ASSERT(condition, claim) \
  ((condition) ? void() : ::minikafka::assertion_failed(claim, __FILE__, __LINE__))

// A value, or the Kafka error that stands in its place.
template <class Value>
class [[nodiscard]] Result {
 public:
  Result(Value value) : value_(std::move(value)) {}
  Result(ErrorCode error) : error_(error) {
    MK_ASSERT(error != ErrorCode::none, "a failure has a cause");
  }

  explicit operator bool() const { return error_ == ErrorCode::none; }
  [[nodiscard]] ErrorCode error() const { return error_; }

  const Value& operator*() const {
    MK_ASSERT(error_ == ErrorCode::none, "a result is checked before it is used");
    return value_;
  }
  Value& operator*() { return const_cast<Value&>(*std::as_const(*this)); }
  const Value* operator->() const { return &**this; }
  Value* operator->() { return &**this; }

 private:
  Value value_{};
  ErrorCode error_ = ErrorCode::none;
};

// What the user typed or wrote is wrong. Commands exit with status 2.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// A file cannot be written, or holds damaged data. The node that owns it stops.
struct DiskError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace minikafka
