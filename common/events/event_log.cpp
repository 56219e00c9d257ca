#include "common/events/event_log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "common/events/sentence.h"

namespace minikafka {

EventLog::EventLog()
    : logger_(
          std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_st>())) {
  logger_->set_pattern("%H:%M:%S.%e  %v");
}

void EventLog::record(Event event) { logger_->info(sentence(event)); }

}  // namespace minikafka
