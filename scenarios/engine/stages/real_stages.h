// The stages with real sockets, files and time.
#pragma once

#include "common/asio/event_loop.h"
#include "scenarios/engine/stages/stage.h"

namespace minikafka {

struct RealStageOptions {
  EventLoop& loop;
  std::string folder;  // Gets a folder for each node.
  EventSink* sink = nullptr;
  Address first_broker{"127.0.0.1", 0};  // The others take the next ports. With 0, any free ones.
};

[[nodiscard]] std::unique_ptr<Stage> make_in_process_stage(const RealStageOptions& options);
[[nodiscard]] std::unique_ptr<Stage> make_processes_stage(const RealStageOptions& options);
// `kafka_home` has Kafka's jars in libs/. Throws InputError if they are missing, or Java is.
[[nodiscard]] std::unique_ptr<Stage> make_kafka_stage(const RealStageOptions& options,
                                                      const std::string& kafka_home);

// Stage::run_until in real time: looks at `done` once in each interval.
inline bool poll_until(EventLoop& loop, const std::function<bool()>& done, Duration limit,
                       Duration interval) {
  const Time deadline = loop.now() + limit;
  while (!done()) {
    if (loop.now() >= deadline) return false;
    loop.run_until([] { return false; }, std::min(deadline, loop.now() + interval));
  }
  return true;
}

}  // namespace minikafka
