#include "scenarios/views/reports/text_page.h"

#include <fmt/format.h>

#include <utility>

#include "common/base/text.h"

namespace minikafka {

void TextPage::paragraph(std::string_view margin, std::string_view text, Style style) {
  std::string lead = printable(margin);
  const std::size_t indent = display_width(lead);
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  // A caption pasted from a web page may have no other spaces to break at.
  constexpr std::string_view no_break_space = "\u00a0";
  for (std::size_t at = 0; (at = spaced.find(no_break_space, at)) != std::string::npos;) {
    spaced.replace(at, no_break_space.size(), " ");
  }
  const std::size_t room = flow_ ? SIZE_MAX : width - std::min(indent, width / 2);
  for (const std::string& part : wrap(printable(spaced), room)) {
    put(pad(std::exchange(lead, ""), indent), part, style);
  }
}

void TextPage::row(std::string_view margin, const std::vector<std::string>& cells,
                   const std::vector<std::size_t>& widths, Style style) {
  std::vector<std::vector<std::string>> wrapped;
  std::size_t height = 1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string cell = printable(cells[i]);
    wrapped.push_back(display_width(cell) <= widths[i] ? std::vector{cell} : wrap(cell, widths[i]));
    height = std::max(height, wrapped.back().size());
  }
  for (std::size_t level = 0; level < height; ++level) {
    std::string text(margin);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      text += pad(level < wrapped[i].size() ? wrapped[i][level] : "", widths[i] + 2);
    }
    line(text.erase(text.find_last_not_of(' ') + 1), style);
  }
}

void TextPage::line(std::string_view text, Style style) { put("", printable(text), style); }

void TextPage::put(const std::string& margin, const std::string& text, Style style) {
  constexpr std::array codes{"", "1", "2", "32", "1;31", "1;36"};
  if (std::exchange(gap_wanted_, false)) put("", "", Style::plain);
  started_ = true;
  if (flow_) return flow_(margin, text, style);
  if (!colour_ || style == Style::plain) return write_(margin + text);
  write_(fmt::format("\x1b[{}m{}{}\x1b[0m", codes.at(static_cast<int>(style)), margin, text));
}

}  // namespace minikafka
