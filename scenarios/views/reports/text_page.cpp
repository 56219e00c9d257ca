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

}  // namespace minikafka
