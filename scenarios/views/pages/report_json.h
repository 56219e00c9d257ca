// Renders reports for a page: as a list of the Blocks that web/page/report.js draws.
#pragma once

#include "scenarios/views/pages/steps_json.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka::page {

class ReportJson final : public ReportWriter {
 public:
  // With the runs of a page, each step of a report leads to its picture there.
  explicit ReportJson(std::vector<RunSummary> runs = {}) : runs_(std::move(runs)) {}

  void paragraph(std::string_view margin, std::string_view text, Style style) override;
  void line(std::string_view text, Style style) override;
  void table(const Table& table) override;
  void steps(const std::vector<ToldStep>& steps) override;
  void gap() override { blocks.push_back(JsonObject{{"kind", "gap"}}); }

  [[nodiscard]] json::value finish() { return printable_data(std::move(blocks)); }

  json::array blocks;

 private:
  std::vector<RunSummary> runs_;
};

}  // namespace minikafka::page
