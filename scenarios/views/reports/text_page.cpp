#include "scenarios/views/reports/text_page.h"

namespace minikafka {
namespace {

// "  9.014 ! broker 1    crashes"
void print_event(const Step& step, TextPage& page) {
  constexpr std::size_t who_width = 11;
  const std::string who = printable(step.who);
  const std::int64_t millis = to_millis(step.time);
  const std::string when =
      fmt::format("{:>3}.{:03} {} ", millis / 1000, millis % 1000, step.fault ? '!' : ' ');
  const Style style = step.fault ? Style::bad : Style::plain;
  if (display_width(who) <= who_width) {
    page.paragraph(when + pad(who, who_width + 1), step.text, style);
  } else {
    page.paragraph(when, who + " " + step.text, style);
  }
  for (const std::string& fields : step.detail) {
    const std::size_t depth = std::min(fields.find_first_not_of(' '), fields.size());
    page.paragraph(std::string(12 + depth, ' '), trim(fields), Style::faint);
  }
}

// A table in a terminal. Two spaces part its columns, and a cell that is too wide goes on below.

struct TextColumn {
  std::size_t index = 0;  // In the table's rows.
  std::size_t width = 0;
  std::size_t longest_word = 0;

  [[nodiscard]] std::size_t spare() const { return width - std::min(width, longest_word); }
};
using TextColumns = std::vector<TextColumn>;

TextColumn measure(const std::vector<Table::Row>& rows, std::size_t index) {
  TextColumn column{index};
  for (const Table::Row& row : rows) {
    const std::string text = printable(row.cells[index].text);
    column.width = std::max(column.width, display_width(text));
    for (const std::string& word : split(text, ' ')) {
      column.longest_word = std::max(column.longest_word, display_width(word));
    }
  }
  return column;
}

bool fit_page(const std::string& margin, const TextColumns& columns) {
  std::size_t total = margin.size();
  for (const TextColumn& column : columns) total += column.width + 2;
  return total - 2 <= TextPage::width;
}

// The column that has most to spare gives way until the table fits. So no word is broken while
// another column can avoid that.
TextColumns narrowed(const std::string& margin, TextColumns columns) {
  while (!fit_page(margin, columns)) {
    const auto widest = std::ranges::max_element(columns, {}, &TextColumn::width);
    const auto loosest = std::ranges::max_element(columns, {}, &TextColumn::spare);
    if (widest->width <= 6) break;
    --(loosest->spare() > 0 ? loosest : widest)->width;
  }
  return columns;
}

// The columns of as many tables as it takes. Each starts with the first.
std::vector<TextColumns> divided(const std::string& margin, TextColumns columns) {
  constexpr std::size_t half_a_page = 38;
  for (TextColumn& column : columns) column.width = std::min(column.width, half_a_page);
  std::vector<TextColumns> tables{{columns.front()}};
  for (const TextColumn& column : std::span(columns).subspan(1)) {
    tables.back().push_back(column);
    if (tables.back().size() == 2 || fit_page(margin, tables.back())) continue;
    tables.back().pop_back();
    tables.push_back({columns.front(), column});
  }
  return tables;
}

// The lines of one row.
Texts row_lines(const Table::Row& row, const TextColumns& columns) {
  Texts lines(1);
  std::size_t start = 0;
  for (const TextColumn& column : columns) {
    const auto parts = wrap(printable(row.cells[column.index].text), column.width);
    lines.resize(std::max(lines.size(), parts.size()));
    for (std::size_t i = 0; i < parts.size(); ++i) lines[i] = pad(lines[i], start) + parts[i];
    start += column.width + 2;
  }
  return lines;
}

}  // namespace

void TextPage::line(std::string_view text, Style style) {
  constexpr std::array codes{"", "1", "2", "32", "1;31", "1;36"};  // For each Style.
  if (std::exchange(gap_wanted_, false)) write_("");
  started_ = true;
  if (!colour_ || style == Style::plain) return write_(printable(text));
  write_(fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<int>(style)), printable(text)));
}

void TextPage::paragraph(std::string_view margin, std::string_view text, Style style) {
  std::string lead = printable(margin);
  const std::size_t indent = display_width(lead);
  // A caption pasted from a web page may have no other spaces to break at.
  const std::string spaced = replace_all(replace_all(text, "\t", " "), "\u00a0", " ");
  for (const std::string& part : wrap(printable(spaced), width - std::min(indent, width / 2))) {
    line(pad(std::exchange(lead, ""), indent) + part, style);
  }
}

void TextPage::step(const Step& step) {
  const auto caption = [&](std::string_view margin, Style style) {
    gap();
    paragraph(margin, step.text, style);
    gap();
  };
  switch (step.kind) {
    case Step::Kind::event: return print_event(step, *this);
    case Step::Kind::introduction: return paragraph(pad("    " + step.who, 14), step.text);
    case Step::Kind::say: return caption("", Style::strong);
    case Step::Kind::note: return caption("=> ", Style::strong);
    case Step::Kind::ask: return caption("Predict: ", Style::question);
    case Step::Kind::warning: return caption("Warning: ", Style::bad);
    case Step::Kind::failure: return caption("FAILED: ", Style::bad);
  }
}

// Each step of the first run starts a group, with what other runs do in its place.
void TextPage::steps(const std::vector<ToldStep>& steps) {
  for (const ToldStep& told : steps) {
    if (!told.runs.empty() && told.runs.front().run == 0) gap();
    for (const ToldStep::InRun& run : told.runs) paragraph("  ", run.name + ":", Style::faint);
    told.step ? step(*told.step) : line("          nothing more happens");
    if (!told.origin.empty()) paragraph(pad("", 22), "(" + told.origin + ")", Style::faint);
  }
}

void TextPage::table(const Table& table) {
  std::vector<Table::Row> rows = table.head;
  rows.insert(rows.end(), table.body.begin(), table.body.end());
  TextColumns columns;
  for (const Table::Cell& heading : rows.front().cells) {
    columns.push_back(measure(rows, columns.size()));
    if (!heading.note.empty()) paragraph(table.margin, heading.text + ": " + heading.note);
  }
  const auto print = [&](const TextColumns& shown) {
    for (const Table::Row& row : rows) {
      for (const std::string& text : row_lines(row, shown)) line(table.margin + text, row.style);
    }
  };
  if (!table.side_by_side) return print(narrowed(table.margin, columns));
  for (const TextColumns& part : divided(table.margin, columns)) {
    gap();
    print(part);
  }
}

}  // namespace minikafka
