// Renders reports in the 80 columns of a terminal, and makes whatever a user wrote safe there.
#pragma once

#include "scenarios/views/reports/report_writer.h"

namespace minikafka {

class TextPage final : public ReportWriter {
 public:
  static constexpr std::size_t width = 80;

  using Write = std::function<void(const std::string& line)>;

  TextPage(Write write, bool colour) : write_(std::move(write)), colour_(colour) {}
  // These two append its lines to a text, or to a list.
  explicit TextPage(std::string& text, bool colour = false)
      : TextPage([&text](const std::string& line) { text += line + "\n"; }, colour) {}
  TextPage(Texts& lines, bool colour)
      : TextPage([&lines](const std::string& line) { lines.push_back(line); }, colour) {}

  void paragraph(std::string_view margin, std::string_view text,
                 Style style = Style::plain) override;
  void line(std::string_view text, Style style = Style::plain) override;
  void table(const Table& table) override;
  void steps(const std::vector<ToldStep>& steps) override;
  void gap() override { gap_wanted_ = started_; }

  void step(const Step& step);

 private:
  Write write_;
  bool colour_ = false;
  bool started_ = false;
  bool gap_wanted_ = false;
};

}  // namespace minikafka
