#include "scenarios/views/reports/step_viewer.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

constexpr std::size_t frame_rows = 4;  // The title, the keys, and a gap beside each.

std::vector<std::string> lay_out(bool colour, const std::function<void(TextPage&)>& write) {
  std::vector<std::string> lines;
  TextPage page([&](const std::string& line) { lines.push_back(line); }, colour);
  write(page);
  return lines;
}

}  // namespace

StepViewer::StepViewer(Recording recording, bool colour, const std::vector<std::string>& chapters,
                       bool all)
    : recording_(std::move(recording)),
      colour_(colour),
      focus_(all ? Focus{} : focus_of(run().script)) {
  std::erase_if(recording_.steps,
                [&](const RecordedStep& each) { return each.step.minor && !all; });
  for (RecordedStep& each : recording_.steps) each.step = steps_shown({each.step}, all).front();
  while (opening_ + 1 < recording_.steps.size() &&
         recording_.steps[opening_ + 1].step.kind == Step::Kind::introduction) {
    ++opening_;
  }
  for (std::string& line :
       lay_out(colour, [&](TextPage& page) { print_report(recording_.run, page, chapters); })) {
    if (ending_.empty() || ending_.back().size() == height - frame_rows) ending_.emplace_back();
    ending_.back().push_back(std::move(line));
  }
}

const RecordedStep* StepViewer::current() const {
  return opening_ + place_ < recording_.steps.size() ? &recording_.steps[opening_ + place_]
                                                     : nullptr;
}

// The picture, as many earlier steps as there is room for, and under a line the step itself.
StepViewer::Lines StepViewer::body(const RecordedStep& shown, std::size_t room) const {
  const auto lines_of = [&](const Step& step) {
    return lay_out(colour_, [&](TextPage& page) { page.step(step); });
  };
  Lines now = lines_of(shown.step);
  if (shown.step.kind == Step::Kind::ask) {
    now.emplace_back("         Make your prediction. The answer comes with the verdict.");
  }
  if (shown.step.kind == Step::Kind::introduction) {
    const Lines defaults = lay_out(colour_, [&](TextPage& page) {
      page.paragraph("", own_defaults_text(recording_.run.script), Style::faint);
    });
    add_all(now, defaults);
  } else {
    now.insert(now.begin(), std::string(TextPage::width, '-'));
  }
  now.resize(std::min(now.size(), room / 2));

  Lines lines = draw(shown.moment.cluster, focus_);
  if (const std::size_t most = room - now.size() - 1; lines.size() > most) {
    lines.resize(most);
    lines.back() = "    ...";
  }
  lines.emplace_back();
  for (std::size_t earlier = opening_ + place_; earlier > 0; --earlier) {
    const Lines told = lines_of(recording_.steps[earlier - 1].step);
    if (lines.size() + told.size() + now.size() > room) break;
    now.insert(now.begin(), told.begin(), told.end());
  }
  // The step stays at the bottom of the screen, where the reader last looked.
  if (shown.step.kind != Step::Kind::introduction) lines.resize(room - now.size());
  add_all(lines, now);
  return lines;
}

std::vector<std::string> StepViewer::screen() const {
  const Script& script = recording_.run.script;
  Lines lines = lay_out(colour_, [&](TextPage& page) {
    const auto fit = [](const std::string& text) {
      return shorten(printable(text), TextPage::width);
    };
    page.line(fit(script.title.empty() ? script.name : script.title), Style::strong);
    page.line(fit(changed_settings(script)));
  });
  add_all(lines, current() != nullptr ? body(*current(), height - frame_rows)
                                      : ending_[opening_ + place_ - recording_.steps.size()]);
  lines.resize(height - 1);
  lines.push_back(lay_out(colour_, [&](TextPage& page) {
    page.line(fmt::format("{}/{}   space: next   b: back   c: next caption   g, G: ends   q: quit",
                          place_ + 1, count()),
              Style::faint);
  })[0]);
  return lines;
}

void StepViewer::press(Key key) {
  if (key == Key::first) place_ = 0;
  if (key == Key::last) place_ = count() - 1;
  if (key == Key::back && place_ > 0) --place_;
  if ((key == Key::forward || key == Key::next_caption) && !at_end()) ++place_;
  while (key == Key::next_caption && current() != nullptr &&
         current()->step.kind == Step::Kind::event) {
    ++place_;
  }
}

StepViewer::Key take_key(std::string_view& typed) {
  using enum StepViewer::Key;
  // A presenter's clicker sends PageDown and PageUp.
  constexpr std::pair<std::string_view, StepViewer::Key> keys[] = {
      {" ", forward},      {"\n", forward},      {"n", forward},    {"\x1b[C", forward},
      {"\x1b[B", forward}, {"\x1b[6~", forward}, {"b", back},       {"\x7f", back},
      {"\x1b[D", back},    {"\x1b[A", back},     {"\x1b[5~", back}, {"c", next_caption},
      {"g", first},        {"\x1b[H", first},    {"G", last},       {"\x1b[F", last},
      {"q", quit},         {"\x03", quit},       {"\x04", quit}};
  for (const auto& [bytes, key] : keys) {
    if (!typed.starts_with(bytes)) continue;
    typed.remove_prefix(bytes.size());
    return key;
  }
  typed.remove_prefix(1);
  return other;
}

}  // namespace minikafka
