// Renders reports for a page: as a list of the Blocks that web/page/report.js draws.
#pragma once

#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

BOOST_DESCRIBE_ENUM(Style, plain, strong, faint, good, bad, question)
BOOST_DESCRIBE_STRUCT(Table::Cell, (), (text, surprising, kind, record, run, note))
BOOST_DESCRIBE_STRUCT(Table::Row, (), (cells, style))
BOOST_DESCRIBE_STRUCT(Table, (), (head, body, side_by_side))
BOOST_DESCRIBE_STRUCT(ToldStep::InRun, (), (name, run, entry))

namespace page {

[[nodiscard]] inline JsonObject told_json(const ToldStep& told) {
  const Step step = told.step.value_or(Step{.text = "nothing more happens"});
  return {{"time", null_unless(told.step.has_value(), to_millis(step.time))},
          {"who", step.who},
          {"text", step.text},
          {"fault", step.fault},
          {"entry", step.entry},
          {"origin", told.origin},
          {"runs", told.runs}};
}

class ReportJson final : public ReportWriter {
 public:
  void paragraph(std::string_view margin, std::string_view text, Style style) override {
    if (!text.empty()) add({{"paragraph", std::string(margin).append(text)}, {"style", style}});
  }
  void line(std::string_view text, Style style) override {
    add({{"line", text}, {"style", style}});
  }
  void table(const Table& table) override { add({{"table", table}}); }
  void steps(const std::vector<ToldStep>& steps) override {
    add({{"steps", json_array(steps, told_json)}});
  }
  void gap() override { add({{"gap", true}}); }

  [[nodiscard]] json::value finish() { return printable_data(std::move(blocks)); }

  json::array blocks;

 private:
  void add(JsonObject block) { blocks.push_back(std::move(block)); }
};

}  // namespace page
}  // namespace minikafka
