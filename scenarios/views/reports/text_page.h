// Lays text out in 80 columns, and makes whatever a user wrote safe for a terminal.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace minikafka {

class TextPage {
 public:
  static constexpr std::size_t width = 80;

  enum class Style : std::uint8_t { plain, strong, faint, good, bad, question };
  using Write = std::function<void(const std::string& line)>;
  using Flow = std::function<void(const std::string& margin, const std::string& text, Style)>;

  TextPage(Write write, bool colour) : write_(std::move(write)), colour_(colour) {}
  // For a browser, which wraps text by itself. `flow` gets each paragraph whole.
  explicit TextPage(Flow flow) : flow_(std::move(flow)) {}

  // The text is wrapped beside the margin, which stands on its first line only.
  void paragraph(std::string_view margin, std::string_view text, Style style = Style::plain);
  // Cells side by side. One that is wider than its column goes on below.
  void row(std::string_view margin, const std::vector<std::string>& cells,
           const std::vector<std::size_t>& widths, Style style = Style::plain);
  // A line that has been laid out already.
  void line(std::string_view text, Style style = Style::plain);
  // One empty line before whatever comes next, however often it is asked for.
  void gap() { gap_wanted_ = started_; }

 private:
  void put(const std::string& margin, const std::string& text, Style style);

  Write write_;
  Flow flow_;
  bool colour_ = false;
  bool started_ = false;
  bool gap_wanted_ = false;
};

}  // namespace minikafka
