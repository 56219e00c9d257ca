// A table in a terminal. Two spaces part its columns, and a cell that is too wide goes on below.
#include "scenarios/views/reports/text_page.h"

namespace minikafka {
namespace {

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
std::vector<std::string> row_lines(const Table::Row& row, const TextColumns& columns) {
  std::vector<std::string> lines(1);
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
