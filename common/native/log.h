// log.h: what a process says on standard error, through spdlog.
//
// A write to a full pipe or to a stopped terminal does not return. So a process that serves others
// hands its lines to a thread, and goes on.
//
// Invariant: once log_in_background() has been called, no state of standard error stops the
//            process, or keeps it from exiting.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace minikafka {

enum class LogLevel : std::uint8_t { debug, info, warn, error };

// Throws InputError.
[[nodiscard]] LogLevel log_level_named(const std::string& name);

enum class LogLines : std::uint8_t { plain, with_time_and_level };

// From now on, messages wait in a queue. If it is full, the oldest are left out and counted.
void log_in_background(LogLevel least, LogLines form);

// The message has no line break at its end. This never throws.
void write_log(LogLevel level, std::string_view message);

// Waits a moment for the queue to empty, so that its lines come before what is printed next.
void flush_log();

}  // namespace minikafka
