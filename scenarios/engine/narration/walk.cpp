#include "scenarios/engine/narration/walk.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/narration/drawing.h"
#include "scenarios/engine/narration/narrator.h"
#include "scenarios/engine/narration/report.h"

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

Walk::Walk(Film film, bool colour) : film_(std::move(film)), colour_(colour) {
  while (opening_ + 1 < film_.scenes.size() &&
         film_.scenes[opening_ + 1].step.kind == Step::Kind::introduction) {
    ++opening_;
  }
  for (std::string& line :
       lay_out(colour, [&](TextPage& page) { print_report(film_.run, page); })) {
    if (ending_.empty() || ending_.back().size() == height - frame_rows) ending_.emplace_back();
    ending_.back().push_back(std::move(line));
  }
}

const Scene* Walk::scene() const {
  return opening_ + place_ < film_.scenes.size() ? &film_.scenes[opening_ + place_] : nullptr;
}

// The picture, as many earlier steps as there is room for, and under a rule the step itself.
Walk::Lines Walk::body(const Scene& scene, std::size_t room) const {
  const auto lines_of = [&](const Step& step) {
    return lay_out(colour_, [&](TextPage& page) { print_step(step, page); });
  };
  Lines now = lines_of(scene.step);
  if (scene.step.kind == Step::Kind::ask) {
    now.emplace_back("         Make your prediction. The answer comes with the verdict.");
  }
  if (scene.step.kind != Step::Kind::introduction) {
    now.insert(now.begin(), std::string(TextPage::width, '-'));
  }
  now.resize(std::min(now.size(), room / 2));

  Lines lines = draw(scene.cluster);
  if (const std::size_t most = room - now.size() - 1; lines.size() > most) {
    lines.resize(most);
    lines.back() = "    ...";
  }
  lines.emplace_back();
  for (std::size_t earlier = opening_ + place_; earlier > 0; --earlier) {
    const Lines told = lines_of(film_.scenes[earlier - 1].step);
    if (lines.size() + told.size() + now.size() > room) break;
    now.insert(now.begin(), told.begin(), told.end());
  }
  // The step stays at the foot of the screen, where the eye last was.
  if (scene.step.kind != Step::Kind::introduction) lines.resize(room - now.size());
  lines.insert(lines.end(), now.begin(), now.end());
  return lines;
}

std::vector<std::string> Walk::screen() const {
  const Script& script = film_.run.script;
  Lines lines = lay_out(colour_, [&](TextPage& page) {
    const auto fit = [](const std::string& text) {
      return shorten(printable(text), TextPage::width);
    };
    page.line(fit(script.title.empty() ? script.name : script.title), TextPage::Style::strong);
    page.line(fit(changed_settings(script)));
  });
  const Lines middle = scene() != nullptr ? body(*scene(), height - frame_rows)
                                          : ending_[opening_ + place_ - film_.scenes.size()];
  lines.insert(lines.end(), middle.begin(), middle.end());
  lines.resize(height - 1);
  lines.push_back(lay_out(colour_, [&](TextPage& page) {
    page.line(fmt::format("{}/{}   space: next   b: back   c: next caption   g, G: ends   q: quit",
                          place_ + 1, count()),
              TextPage::Style::faint);
  })[0]);
  return lines;
}

void Walk::press(Key key) {
  if (key == Key::first) place_ = 0;
  if (key == Key::last) place_ = count() - 1;
  if (key == Key::back && place_ > 0) --place_;
  if ((key == Key::forward || key == Key::next_caption) && !at_end()) ++place_;
  while (key == Key::next_caption && scene() != nullptr && scene()->step.kind == Step::Kind::deed) {
    ++place_;
  }
}

Walk::Key take_key(std::string_view& typed) {
  using enum Walk::Key;
  // A presenter's clicker sends PageDown and PageUp.
  constexpr std::pair<std::string_view, Walk::Key> keys[] = {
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
