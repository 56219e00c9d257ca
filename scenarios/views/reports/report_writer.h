// report_writer.h: what a report is made of.
//
// Each report is one function that writes paragraphs, tables and steps. It says what is said and
// what stands out, and a renderer lays that out:
//
//   verdict, comparison, explanation,  -->  ReportWriter  -->  text_page.h           a terminal
//   search, check, status and so on                       -->  pages/report_json.h   a page, where
//                                                                web/page/report.js draws it
//
// To add a report, write such a function, as check_report.cpp does. Its command hands it a
// renderer.
//
// Invariant: a report passes users' text on as it is. It is the renderer that makes it safe.
#pragma once

#include "scenarios/views/story/step.h"

namespace minikafka {

enum class Style : std::uint8_t { plain, strong, faint, good, bad, question };

struct Table {
  struct Cell {
    Cell(std::convertible_to<std::string> auto words, bool is_surprising = false)
        : text(std::move(words)), surprising(is_surprising) {}

    std::string text;
    // A page also shows the next three.
    bool surprising;
    std::string kind;  // "subject" and "fate" lead their row on a phone. "refused" has a cross.
    std::optional<std::string> record;  // The label of the one record that it stands for.
    std::optional<std::size_t> run;     // For a heading: the run below it, which a page can open.
    std::string note;                   // More about that record or that run.
  };

  struct Row {
    std::vector<Cell> cells;
    Style style = Style::plain;
  };

  std::string margin;
  std::vector<Row> head;
  std::vector<Row> body;
  // The first column names the rows. Columns that do not fit go into another table, with those
  // names again. Any other table fits by wrapping its cells.
  bool side_by_side = false;
};

struct ToldStep {
  // One of several runs that take the step, and the entry of its story at which it does.
  struct InRun {
    std::string name;
    std::size_t run = 0;
    std::size_t entry = 0;
  };

  std::optional<Step> step;  // Nothing if those runs have ended.
  std::string origin;        // The line of the source or of the script that decided it.
  std::vector<InRun> runs;   // None in a report on a single run.
};

// As the text of an element of HTML or XML.
[[nodiscard]] inline std::string escaped(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

class ReportWriter {
 public:
  virtual ~ReportWriter() = default;

  // The text is wrapped beside the margin, which stands on its first line only.
  virtual void paragraph(std::string_view margin, std::string_view text,
                         Style style = Style::plain) = 0;
  // One that is not wrapped, such as a line of a script or a command.
  virtual void line(std::string_view text, Style style = Style::plain) = 0;
  virtual void table(const Table& table) = 0;
  virtual void steps(const std::vector<ToldStep>& steps) = 0;
  // One empty line before whatever comes next, however often it is asked for.
  virtual void gap() = 0;
};

}  // namespace minikafka
