#include "scenarios/views/pages/report_json.h"

#include <boost/describe/enum.hpp>

namespace minikafka {

BOOST_DESCRIBE_ENUM(Style, plain, strong, faint, good, bad, question)

namespace page {
namespace {

JsonObject table_cell_json(const Table::Cell& cell) {
  return {{"text", cell.text},
          {"surprising", cell.surprising},
          {"kind", cell.kind},
          {"record", cell.record ? json::value(label_json(*cell.record)) : nullptr},
          {"run", cell.run},
          {"note", cell.note}};
}

JsonObject table_row_json(const Table::Row& row) {
  return {{"cells", json_array(row.cells, table_cell_json)}, {"style", row.style}};
}

}  // namespace

void ReportJson::paragraph(std::string_view margin, std::string_view text, Style style) {
  if (text.empty()) return;
  blocks.push_back(
      JsonObject{{"kind", "paragraph"}, {"margin", margin}, {"text", text}, {"style", style}});
}

void ReportJson::line(std::string_view text, Style style) {
  blocks.push_back(JsonObject{{"kind", "line"}, {"text", text}, {"style", style}});
}

void ReportJson::table(const Table& table) {
  blocks.push_back(JsonObject{{"kind", "table"},
                              {"head", json_array(table.head, table_row_json)},
                              {"body", json_array(table.body, table_row_json)},
                              {"side_by_side", table.side_by_side}});
}

void ReportJson::steps(const std::vector<ToldStep>& steps) {
  const auto in_run = [&](const ToldStep::InRun& in) -> JsonObject {
    return {{"name", in.name}, {"run", in.run}, {"step", runs_.at(in.run).showing(in.entry)}};
  };
  const auto told_json = [&](const ToldStep& told) -> JsonObject {
    const Step step = told.step.value_or(Step{.text = "nothing more happens"});
    return {{"time", null_unless(told.step.has_value(), to_millis(step.time))},
            {"who", step.who},
            {"text", step.text},
            {"fault", step.fault},
            {"origin", told.origin},
            {"step", runs_.size() == 1 ? json::value(runs_[0].showing(step.entry)) : nullptr},
            {"runs", json_array(told.runs, in_run)}};
  };
  blocks.push_back(JsonObject{{"kind", "steps"}, {"steps", json_array(steps, told_json)}});
}

}  // namespace page
}  // namespace minikafka
