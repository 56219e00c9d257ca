#include "scenarios/views/reports/report.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/course.h"

namespace minikafka {
namespace {

void print_expectations(const Run& run, ReportWriter& out) {
  const std::int64_t total = std::ssize(run.expectations);
  const std::size_t failed = run.failures().size();
  for (const Expectation& failure : run.failures()) {
    out.paragraph("", fmt::format("FAILED {}:{}", run.script.name, failure.line), Style::bad);
    out.paragraph("    expected: ", failure.text);
    out.paragraph("    found:    ", failure.found);
  }
  if (failed > 0) {
    out.line(fmt::format("{} of {} failed.", failed, count_of(total, "expectation")), Style::bad);
  } else if (total > 0) {
    out.line(count_of(total, "expectation") + " held.", Style::good);
  }
  if (run.script.skipped_expectations > 0) {
    out.paragraph("", count_of(run.script.skipped_expectations, "expectation") +
                          " skipped: the script's own settings were changed.");
  }
}

JsonObject send_json(const SendOutcome& send) {
  return {
      {"producer", send.producer},
      {"told", told_word(send.told)},
      {"partition", null_unless(send.partition >= 0, send.partition)},
      {"offset", null_unless(send.offset.known(), send.offset)},
      {"error", null_unless(send.error != ErrorCode::none, error_name(send.error))},
      {"transaction", null_if_empty(send.transaction ? ending_word(send.transaction->told) : "")}};
}

JsonObject expectation_json(const Expectation& expectation) {
  return {{"line", expectation.line},
          {"text", expectation.text},
          {"held", expectation.held},
          {"found", null_unless(!expectation.held, expectation.found)}};
}

}  // namespace

void print_terms(const Script& script, ReportWriter& out) {
  for (const action::Terms* terms : actions_in<action::Terms>(script.lines)) {
    out.gap();
    out.line("New words", Style::strong);
    for (const std::string& name : terms->names) {
      out.paragraph("    ", glossary_entry(name).in_short());
    }
  }
}

void print_report(const Run& run, ReportWriter& out, const std::vector<std::string>& chapters) {
  print_terms(run.script, out);
  print_verdict(run.verdict, out);
  print_plots(run, out);
  for (const Prediction& prediction : run.predictions) {
    out.gap();
    if (run.predictions.size() > 1) {
      out.paragraph("Predict: ", prediction.question, Style::question);
    }
    out.paragraph("Answer:  ", prediction.answer);
  }
  if (run.predictions.empty() || !run.passed()) out.gap();
  print_expectations(run, out);
  const auto others =
      filtered(run.script.variants, [&](auto& each) { return each.name != run.script.variant; });
  if (!others.empty()) {
    const std::string settings =
        others.size() == 1 ? " (" + overrides_text(others[0].overrides) + ")" : "";
    out.paragraph("Try --variant ", join(names_of(others), ", or ") + settings);
  }
  if (!chapters.empty()) out.paragraph("Read the code: ", "minikafka tour " + join(chapters, " "));
}

JsonObject record_json(const RecordVerdict& record) {
  JsonObject reads, overtook, outputs, effects;
  for (const auto& [consumer, times] : record.reads) reads[consumer] = times;
  for (const Reading& reading : record.readings) {
    if (!reading.overtook.empty()) overtook[reading.consumer] = reading.overtook;
  }
  for (const Arrivals& output : record.outputs) {
    (output.is_service ? effects : outputs)[output.place] = null_unless(output.known, output.times);
  }
  return {{"topic", record.topic},
          {"label", record.label},
          {"sends", json_array(record.sends, send_json)},
          {"copies", record.copies},
          {"fate", fate_word(record.fate)},
          {"reordered", record.has(Anomaly::reordered)},
          {"aborted_copies", record.aborted_copies},
          {"torn", record.has(Anomaly::torn)},
          {"reads", reads},
          {"outputs", outputs},
          {"effects", effects},
          {"skipped", record.places_of(Anomaly::skipped)},
          {"repeated", record.places_of(Anomaly::repeated)},
          {"key", record.key},
          {"overtook", overtook}};
}

JsonObject step_json(const Step& step) {
  return {{"ms", to_millis(step.time)}, {"who", step.who}, {"text", step.text}};
}

JsonObject run_json(const Run& run) {
  JsonObject logs;
  for (const auto& [name, log] : run.verdict.logs) {
    json::value& labels = logs[fmt::format("{}", name)];
    if (log) labels = json_array(*log, &ListedRecord::label);
  }
  return {{"format", 1},
          {"passed", run.passed()},
          {"title", run.script.title},
          {"variant", null_if_empty(run.script.variant)},
          {"seed", run.script.seed},
          {"records", json_array(run.verdict.records, record_json)},
          {"logs", logs},
          {"balances", run.verdict.balances},
          {"predictions", run.predictions},
          {"faults", run.faults},
          {"checks", json_array(run.expectations, expectation_json)},
          {"skipped", run.script.skipped_expectations},
          {"warnings", run.remarks},
          {"stuck", run.verdict.stuck}};
}

}  // namespace minikafka
