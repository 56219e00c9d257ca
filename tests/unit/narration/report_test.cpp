// One report, in both of its renderers.
#include <doctest/doctest.h>

#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka {
namespace {

std::string as_text(const Table& table) {
  std::string text;
  TextPage(text).table(table);
  return text;
}

TEST_CASE("a table that is too wide wraps the column that can spare most, and breaks no word") {
  const std::string word(40, 'w');
  const std::string words = "one two three four five six seven eight nine ten";
  const Table table{.margin = "  ", .head = {{{"a", "b"}}}, .body = {{{word, words}}}};
  CHECK(as_text(table) == "  " + pad("a", 42) + "b\n" +  //
                              "  " + word + "  one two three four five six seven\n" + pad("", 44) +
                              "eight nine ten\n");
}

TEST_CASE("runs that do not fit side by side go into another table, with the names of the rows") {
  const std::string wide(38, 'x');
  Table table{.head = {{{"", "one", "two"}}}, .body = {{{"A", wide, wide}}}, .side_by_side = true};
  table.head[0].cells[2].note = "acks=1";
  CHECK(as_text(table) == "two: acks=1\n\n   one\nA  " + wide + "\n\n   two\nA  " + wide + "\n");
}

TEST_CASE("what a user wrote is only text, in a terminal and in a page") {
  const Table table{.head = {{{"record"}}}, .body = {{{"\x1b[2J\xff"}}}};
  CHECK(as_text(table) == "record\n\\x1b[2J\\xff\n");

  page::ReportJson report;
  report.table(table);
  report.blocks = report.finish().as_array();
  CHECK(report.blocks[0].at_pointer("/table/body/0/cells/0/text") == "\\x1b[2J\\xff");
}

TEST_CASE("on a page, a step of a report names its entry in each run") {
  page::ReportJson report;
  report.steps(
      {{.step = Step{}, .runs = {{"one", 0, 7}, {"two", 1, 8}}}, {.runs = {{"two", 1, 12}}}});
  const json::value& steps = report.blocks[0].at("steps");
  CHECK(steps.at_pointer("/0/runs/0/entry") == 7);
  CHECK(steps.at_pointer("/0/runs/1/entry") == 8);
  CHECK(steps.at_pointer("/1/runs/0/entry") == 12);
  CHECK(steps.at_pointer("/1/time").is_null());
}

}  // namespace
}  // namespace minikafka
