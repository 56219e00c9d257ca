// How a run ended, as text and as JSON.
#pragma once

#include <boost/json/value.hpp>

#include "scenarios/engine/runner/story.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka {

// The verdict, the answers to the predictions, the expectations, and what to try and read next.
void print_report(const Run& run, TextPage& page, const std::vector<std::string>& chapters = {});

[[nodiscard]] boost::json::value record_json(const RecordVerdict& record);
[[nodiscard]] boost::json::object report_object(const Run& run);
[[nodiscard]] std::string report_json(const Run& run);

}  // namespace minikafka
