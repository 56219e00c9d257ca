#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "common/base/format.h"
#include "scenarios/engine/explain/comparison.h"
#include "scenarios/engine/narration/report.h"

namespace minikafka {
namespace {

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
  json::object outputs;
  json::object effects;
  std::vector<std::string> skipped;
  std::vector<std::string> repeated;
  for (const Arrivals& output : record.outputs) {
    (output.is_service ? effects : outputs)[output.place] = unless_none(output.known, output.times);
    if (output.skipped) skipped.push_back(output.place);
    if (output.repeated) repeated.push_back(output.place);
  }
  return json::object{{"topic", record.topic},
                      {"label", record.label},
                      {"sends", to_json(record.sends)},
                      {"copies", record.copies},
                      {"fate", fate_word(record.fate)},
                      {"reordered", record.reordered},
                      {"aborted_copies", record.aborted_copies},
                      {"torn", record.torn},
                      {"reads", std::move(reads)},
                      {"outputs", std::move(outputs)},
                      {"effects", std::move(effects)},
                      {"skipped", to_json(skipped)},
                      {"repeated", to_json(repeated)}};
}

json::object to_json(const Run& run) {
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
  report["checks"] = to_json(run.checks);
  report["skipped"] = run.script.skipped_expectations;
  report["warnings"] = to_json(run.remarks);
  return report;
}

json::value to_json(const std::optional<Step>& step) {
  if (!step) return nullptr;
  return json::object{{"ms", to_millis(step->time)}, {"who", step->who}, {"text", step->text}};
}

json::object to_json(const Trial& trial) {
  json::object settings;
  for (const auto& [who, key, value] : trial.overrides) {
    settings[who.empty() ? key : who + ":" + key] = value;
  }
  json::object object = trial.refusal.empty() ? to_json(trial.run) : json::object();
  for (std::size_t i = 0; i < trial.waits.size(); ++i) {
    object["records"].as_array()[i].as_object()["ms_to_callback"] =
        unless_none(trial.waits[i].has_value(), to_millis(trial.waits[i].value_or(0us)));
  }
  object["name"] = trial.name;
  object["settings"] = std::move(settings);
  object["refused"] = unless_none(!trial.refusal.empty(), to_json(trial.refusal));
  object["parting"] = nullptr;
  if (trial.parting) {
    object["parting"] = json::object{{"first_run", to_json(trial.parting->theirs)},
                                     {"this_run", to_json(trial.parting->ours)}};
  }
  return object;
}

}  // namespace

std::string report_json(const Run& run) { return json::serialize(to_json(run)); }

std::string contrast_json(const Contrast& contrast) {
  json::array runs;
  for (const Trial& trial : contrast.trials) runs.push_back(to_json(trial));
  return json::serialize(
      json::object{{"format", 1}, {"passed", contrast.passed()}, {"runs", std::move(runs)}});
}

}  // namespace minikafka
