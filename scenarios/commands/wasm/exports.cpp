// The one function that a worker calls.
#include <emscripten/em_asm.h>
#include <emscripten/em_macros.h>

#include <cstdlib>
#include <memory>

#include "scenarios/views/playground/playground.h"

// It frees the request. The answer lasts until the next call.
extern "C" EMSCRIPTEN_KEEPALIVE const char* answer(char* request) {
  static std::string reply;
  const std::unique_ptr<char, decltype(&std::free)> owner(request, std::free);
  reply = minikafka::playground::answer(
      request, [](std::int64_t runs) { EM_ASM(Module.onProgress($0), static_cast<int>(runs)); });
  return reply.c_str();
}
