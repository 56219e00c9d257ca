// How a run ended, as text and as JSON.
#pragma once

#include "scenarios/engine/runner/story.h"
#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

// The verdict, the answers to the predictions, the expectations, and what to try and read next.
void print_report(const Run& run, ReportWriter& out, const std::vector<std::string>& chapters = {});

// What --json prints. docs/scenario-language.md describes it.
[[nodiscard]] JsonObject run_json(const Run& run);
[[nodiscard]] JsonObject record_json(const RecordVerdict& record);
[[nodiscard]] JsonObject step_json(const Step& step);

BOOST_DESCRIBE_STRUCT(FaultOutcome, (), (line, text, fired))
BOOST_DESCRIBE_STRUCT(Prediction, (), (question, answer))

}  // namespace minikafka
