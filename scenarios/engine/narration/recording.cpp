#include "scenarios/engine/narration/recording.h"

#include <fmt/format.h>

#include "broker/controller/controller_events.h"
#include "common/base/text.h"
#include "scenarios/engine/narration/drawing.h"
#include "scenarios/engine/narration/narrator.h"
#include "scenarios/engine/narration/report.h"
#include "scenarios/engine/narration/step_builder.h"
#include "scenarios/engine/runner/runner.h"

namespace minikafka {
namespace {

// Runs a script, and looks at the cluster at each of some entries, which are in order.
class MomentTaker final : public StoryListener {
 public:
  MomentTaker(const Script& script, std::vector<std::size_t> wanted)
      : wanted_(std::move(wanted)), stage_(make_simulated_stage(script.seed, &story_)) {
    (void)run_script(script, *stage_, story_);
    take_due();
  }

  // An event comes after its change. But a line enters the story before it acts, and it has acted
  // only when time passes or the next line comes.
  void hear(const Entry& entry) override {
    if (entry.as<Event>() == nullptr) {
      take_due();
      line_acts_ = true;
    }
    watcher_.hear(entry);
    ++entries_;
    if (!line_acts_) take_due();
  }
  void time_passes(Duration /*now*/) override {
    take_due();
    line_acts_ = false;
  }

  std::vector<Moment> moments;

 private:
  void take_due() {
    while (moments.size() < wanted_.size() && wanted_[moments.size()] < entries_) {
      moments.push_back(watcher_.look());
    }
  }

  std::vector<std::size_t> wanted_;
  std::size_t entries_ = 0;
  bool line_acts_ = false;
  Story story_{Story::Detail::everything, this};
  std::unique_ptr<Stage> stage_;
  ClusterWatcher watcher_{*stage_};
};

// A change of the ISR that has no step of its own belongs to the decision that caused it.
std::size_t last_entry_shown(const Step& step, std::size_t next_step_at, const Run& run) {
  std::size_t last = step.entry;
  for (; last + 1 < next_step_at && run.story[last + 1].time == run.story[last].time; ++last) {
    const Event* event = run.story[last + 1].as<Event>();
    if (event == nullptr || !event->is<IsrChanged>()) break;
  }
  return last;
}

constexpr std::size_t frame_rows = 4;  // The title, the keys, and a gap beside each.

std::vector<std::string> lay_out(bool colour, const std::function<void(TextPage&)>& write) {
  std::vector<std::string> lines;
  TextPage page([&](const std::string& line) { lines.push_back(line); }, colour);
  write(page);
  return lines;
}

}  // namespace

// Which moments matter is known only after the run. But a seed gives the same run twice, so a
// second run can stop at just those moments and look.
Recording record_steps(const Script& script) {
  Recording recording{simulate(script, Story::Detail::everything)};
  const std::size_t end = recording.run.story.size();
  std::vector<Step> steps = steps_of(recording.run);
  std::vector<std::size_t> wanted;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t next = i + 1 < steps.size() ? steps[i + 1].first_entry : end;
    wanted.push_back(last_entry_shown(steps[i], next, recording.run));
  }
  wanted.push_back(end - 1);

  MomentTaker taker(script, std::move(wanted));
  for (std::size_t i = 0; i < steps.size(); ++i) {
    recording.steps.push_back({std::move(steps[i]), std::move(taker.moments.at(i))});
  }
  recording.ending = std::move(taker.moments.at(steps.size()));
  return recording;
}

void LiveRecorder::hear(const Entry& entry) {
  watcher_.hear(entry);
  moments_.push_back(watcher_.look());
}

Recording LiveRecorder::finish(const Run& run) const {
  Recording recording{run, {}, moments_.back()};
  for (const Step& step : steps_of(run)) {
    // A line enters the story before it acts.
    const bool is_line = run.story[step.entry].as<Line>() != nullptr;
    const std::size_t entry = std::min(step.entry + (is_line ? 1 : 0), moments_.size() - 1);
    recording.steps.push_back({step, moments_[entry]});
  }
  return recording;
}

StepViewer::StepViewer(Recording recording, bool colour, const std::vector<std::string>& chapters)
    : recording_(std::move(recording)), colour_(colour) {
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
    return lay_out(colour_, [&](TextPage& page) { print_step(step, page); });
  };
  Lines now = lines_of(shown.step);
  if (shown.step.kind == Step::Kind::ask) {
    now.emplace_back("         Make your prediction. The answer comes with the verdict.");
  }
  if (shown.step.kind != Step::Kind::introduction) {
    now.insert(now.begin(), std::string(TextPage::width, '-'));
  }
  now.resize(std::min(now.size(), room / 2));

  Lines lines = draw(shown.moment.cluster);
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
  lines.insert(lines.end(), now.begin(), now.end());
  return lines;
}

std::vector<std::string> StepViewer::screen() const {
  const Script& script = recording_.run.script;
  Lines lines = lay_out(colour_, [&](TextPage& page) {
    const auto fit = [](const std::string& text) {
      return shorten(printable(text), TextPage::width);
    };
    page.line(fit(script.title.empty() ? script.name : script.title), TextPage::Style::strong);
    page.line(fit(changed_settings(script)));
  });
  const Lines middle = current() != nullptr ? body(*current(), height - frame_rows)
                                            : ending_[opening_ + place_ - recording_.steps.size()];
  lines.insert(lines.end(), middle.begin(), middle.end());
  lines.resize(height - 1);
  lines.push_back(lay_out(colour_, [&](TextPage& page) {
    page.line(fmt::format("{}/{}   space: next   b: back   c: next caption   g, G: ends   q: quit",
                          place_ + 1, count()),
              TextPage::Style::faint);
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
