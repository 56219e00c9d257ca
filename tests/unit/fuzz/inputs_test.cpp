#include <doctest/doctest.h>

#include "common/native/real_disk.h"
#include "tests/unit/fuzz/targets.h"

using namespace minikafka;

TEST_CASE("every fuzzer has seeds, and they pass its checks") {
  auto seeds = fuzz_seeds();
  for (const auto& [name, target] : fuzz_targets()) {
    CHECK_FALSE(seeds[name].empty());
    for (const Bytes& seed : seeds[name]) CHECK_NOTHROW(target(seed));
  }
}

TEST_CASE("the fuzzers' kept inputs pass their targets' checks") {
  const RealDisk inputs(SOURCE_DIR "/tests/unit/fuzz/inputs");
  CHECK_FALSE(inputs.list("").empty());
  for (const std::string& name : inputs.list("")) {
    const FuzzTarget target = fuzz_targets().at(name);
    for (const std::string& file : inputs.list(name)) {
      const std::string path = name + "/" + file;
      CAPTURE(path);
      CHECK_NOTHROW(target(read_file(inputs, path).value_or("")));
    }
  }
}
