#include "scenarios/views/reports/report.h"

#include <boost/json/serialize.hpp>

#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/reports/verdict_table.h"

namespace minikafka {
namespace {

void print_checks(const Run& run, TextPage& page) {
  const std::int64_t total = std::ssize(run.checks);
  const std::int64_t failed = std::ranges::count(run.checks, false, &Check::held);
  for (const Check& check : run.checks) {
    if (check.held) continue;
    page.paragraph("", fmt::format("FAILED {}:{}", run.script.name, check.line),
                   TextPage::Style::bad);
    page.paragraph("    expected: ", check.text);
    page.paragraph("    found:    ", check.found);
  }
  if (failed > 0) {
    page.line(fmt::format("{} of {} failed.", failed, count_of(total, "check")),
              TextPage::Style::bad);
  } else if (total > 0) {
    page.line(count_of(total, "expectation") + " held.", TextPage::Style::good);
  }
  if (run.script.skipped_expectations > 0) {
    page.paragraph("", count_of(run.script.skipped_expectations, "expectation") +
                           " skipped: the script's own settings were changed.");
  }
}

namespace json = boost::json;

json::value unless_none(bool known, json::value value) {
  return known ? std::move(value) : nullptr;
}

json::value to_json(const std::string& text) { return json::string(text); }

json::value to_json(const SendOutcome& send) {
  return json::object{
      {"producer", send.producer},
      {"told", told_word(send.told)},
      {"partition", unless_none(send.partition >= 0, send.partition)},
      {"offset", unless_none(send.offset.known(), send.offset.value)},
      {"error", unless_none(send.error != ErrorCode::none, to_json(error_name(send.error)))},
      {"transaction",
       send.transaction ? json::value(ending_word(send.transaction->told)) : nullptr}};
}

json::value to_json(const Check& check) {
  return json::object{{"line", check.line},
                      {"text", check.text},
                      {"held", check.held},
                      {"found", unless_none(!check.held, to_json(check.found))}};
}

json::value to_json(const FaultOutcome& fault) {
  return json::object{{"line", fault.line}, {"text", fault.text}, {"fired", fault.fired}};
}

json::value to_json(const Prediction& prediction) {
  return json::object{{"question", prediction.question}, {"answer", prediction.answer}};
}

json::value to_json(const RecordVerdict& record);

template <class Item>
json::value to_json(const std::vector<Item>& items) {
  json::array array;
  for (const Item& item : items) array.push_back(to_json(item));
  return array;
}

json::value to_json(const RecordVerdict& record) {
  json::object reads;
  for (const auto& [consumer, times] : record.reads) reads[consumer] = times;
  json::object overtook;
  for (const Reading& reading : record.readings) {
    if (!reading.overtook.empty()) overtook[reading.consumer] = reading.overtook;
  }
  json::object outputs;
  json::object effects;
  for (const Arrivals& output : record.outputs) {
    (output.is_service ? effects : outputs)[output.place] = unless_none(output.known, output.times);
  }
  return json::object{{"topic", record.topic},
                      {"label", record.label},
                      {"sends", to_json(record.sends)},
                      {"copies", record.copies},
                      {"fate", fate_word(record.fate)},
                      {"reordered", record.has(Anomaly::reordered)},
                      {"aborted_copies", record.aborted_copies},
                      {"torn", record.has(Anomaly::torn)},
                      {"reads", std::move(reads)},
                      {"outputs", std::move(outputs)},
                      {"effects", std::move(effects)},
                      {"skipped", to_json(record.places_of(Anomaly::skipped))},
                      {"repeated", to_json(record.places_of(Anomaly::repeated))},
                      {"key", record.key ? to_json(*record.key) : nullptr},
                      {"overtook", std::move(overtook)}};
}

}  // namespace

void print_report(const Run& run, TextPage& page, const std::vector<std::string>& chapters) {
  print_verdict(run.verdict, page);
  for (const Prediction& prediction : run.predictions) {
    page.gap();
    page.paragraph("Predict: ", prediction.question, TextPage::Style::question);
    page.paragraph("Answer:  ", prediction.answer);
  }
  page.gap();
  print_checks(run, page);
  for (const action::Variant& variant : run.script.variants) {
    if (variant.name == run.script.variant) continue;
    page.paragraph(
        "Try ", fmt::format("--variant {} ({})", variant.name, overrides_text(variant.overrides)));
  }
  if (!chapters.empty()) page.paragraph("Read the code: ", "minikafka tour " + join(chapters, " "));
}

json::value record_json(const RecordVerdict& record) { return to_json(record); }

json::object report_object(const Run& run) {
  json::object logs;
  for (const auto& [partition, labels] : run.verdict.logs) {
    logs[fmt::format("{}", partition)] = labels ? to_json(*labels) : nullptr;
  }
  json::object balances;
  for (const auto& [service, accounts] : run.verdict.balances) {
    json::object& amounts = balances[service].emplace_object();
    for (const auto& [account, amount] : accounts) amounts[account] = amount;
  }
  json::object report;
  report["format"] = 1;
  report["passed"] = run.passed();
  report["title"] = run.script.title;
  report["variant"] = unless_none(!run.script.variant.empty(), to_json(run.script.variant));
  report["seed"] = run.script.seed;
  report["records"] = to_json(run.verdict.records);
  report["logs"] = std::move(logs);
  report["balances"] = std::move(balances);
  report["predictions"] = to_json(run.predictions);
  report["faults"] = to_json(run.faults);
  report["checks"] = to_json(run.checks);
  report["skipped"] = run.script.skipped_expectations;
  report["warnings"] = to_json(run.remarks);
  return report;
}

std::string report_json(const Run& run) { return json::serialize(report_object(run)); }

}  // namespace minikafka
