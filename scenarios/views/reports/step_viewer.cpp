#include "scenarios/views/reports/step_viewer.h"

#include "scenarios/engine/script/configure.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {

StepViewer::StepViewer(Recording recording, bool colour, const Texts& chapters, bool all)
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
  TextPage page(report_, colour);
  print_report(run(), page, chapters);
}

// The picture, as many earlier steps as there is room for, and under a line the step itself.
Texts StepViewer::body(const RecordedStep& shown) const {
  Texts now;
  TextPage(now, colour_).step(shown.step);
  if (shown.step.kind == Step::Kind::ask) {
    now.emplace_back("         Make your prediction. The answer comes with the verdict.");
  }
  if (shown.step.kind == Step::Kind::introduction) {
    TextPage(now, colour_).paragraph("", own_defaults_text(run().script), Style::faint);
  } else {
    now.insert(now.begin(), std::string(TextPage::width, '-'));
  }
  now.resize(std::min(now.size(), room / 2));

  Texts lines = draw(shown.moment.cluster, focus_);
  if (const std::size_t most = room - now.size() - 1; lines.size() > most) {
    lines.resize(most);
    lines.back() = "    ...";
  }
  lines.emplace_back();
  for (std::size_t earlier = opening_ + place_; earlier > 0; --earlier) {
    Texts told;
    TextPage(told, colour_).step(recording_.steps[earlier - 1].step);
    if (lines.size() + told.size() + now.size() > room) break;
    now.insert(now.begin(), told.begin(), told.end());
  }
  // The step stays at the bottom of the screen, where the reader last looked.
  if (shown.step.kind != Step::Kind::introduction) lines.resize(room - now.size());
  add_all(lines, now);
  return lines;
}

Texts StepViewer::screen() const {
  const Script& script = run().script;
  const auto fit = [](std::string_view text) { return shorten(printable(text), TextPage::width); };
  Texts lines;
  TextPage page(lines, colour_);
  page.line(fit(script.title.empty() ? script.name : script.title), Style::strong);
  page.line(fit(changed_settings(script)));
  if (current() != nullptr) {
    add_all(lines, body(*current()));
  } else {
    const std::size_t earlier_screens = opening_ + place_ - recording_.steps.size();
    add_all(lines, first_of(std::span(report_).subspan(earlier_screens * room), room));
  }
  lines.resize(height - 1);
  const char* keys = "space: next   b: back   c: next caption   g, G: ends   q: quit";
  page.line(fmt::format("{}/{}   {}", place_ + 1, count(), keys), Style::faint);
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
