// Random numbers that depend on the seed alone, whatever the compiler. The method is SplitMix64.
#pragma once

#include "common/base/types.h"

namespace minikafka {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  // From 0 to count - 1.
  std::size_t below(std::size_t count) { return next() % count; }

  Duration between(Duration least, Duration most) {
    return least + Duration(below((most - least).count() + 1));
  }

  Uuid uuid() {
    Uuid id;
    for (std::uint8_t& byte : id) byte = static_cast<std::uint8_t>(next());
    return id;
  }

 private:
  std::uint64_t state_;
};

}  // namespace minikafka
