// libFuzzer's way in. $FUZZ_TARGET names the target.
#include <cstdlib>

#include "tests/unit/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const FuzzTarget target = fuzz_targets().at(std::getenv("FUZZ_TARGET"));
  target({data, size});
  return 0;
}
