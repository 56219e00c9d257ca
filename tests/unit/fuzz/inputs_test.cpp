#include <doctest/doctest.h>

#include "common/native/real_disk.h"
#include "tests/unit/fuzz/targets.h"

using namespace minikafka;

TEST_CASE("the fuzzers' kept inputs pass their targets' checks") {
  const RealDisk inputs(SOURCE_DIR "/tests/unit/fuzz/inputs");
  for (const auto& [name, target] : fuzz_targets()) {
    const std::vector<std::string> files = inputs.list(name);
    CHECK_FALSE(files.empty());
    for (const std::string& file : files) {
      const std::string path = name + "/" + file;
      CAPTURE(path);
      CHECK_NOTHROW(target(read_file(inputs, path).value_or("")));
    }
  }
}
