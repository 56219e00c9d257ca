// libFuzzer's way in. $FUZZ_TARGET names the target. With $FUZZ_SEEDS, it only writes the seeds of
// all targets into that folder.
#include <cstdlib>

#include "common/native/real_disk.h"
#include "tests/unit/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("FUZZ_SEEDS");
  if (folder == nullptr) return 0;
  minikafka::RealDisk corpus(folder);
  for (const auto& [target, seeds] : fuzz_seeds()) {
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      replace_file(corpus, target + "/seed-" + std::to_string(i), seeds[i],
                   minikafka::Durability::cached);
    }
  }
  std::exit(0);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const FuzzTarget target = fuzz_targets().at(std::getenv("FUZZ_TARGET"));
  target({data, size});
  return 0;
}
