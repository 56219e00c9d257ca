// tests/cluster/seeds_test.sh runs the lessons on many more seeds.
#include <doctest/doctest.h>

#include <ranges>

#include "common/base/text.h"
#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/views/explain/explanation.h"
#include "scenarios/views/reports/step_viewer.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

// The lesson as written, and under each of its variants.
std::vector<Script> versions_of(const Lesson& lesson) {
  const Script script = parse_script(lesson.text, lesson.name);
  std::vector<Script> versions{configure(script)};
  for (const auto& variant : script.variants) versions.push_back(configure(script, variant.name));
  return versions;
}

template <class What>
bool has_line(const Script& script) {
  return std::ranges::any_of(script.lines, &Line::as<What>);
}

void check_fits_80_columns(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) {
    INFO(line);
    CHECK(display_width(line) <= 80);
  }
}

}  // namespace

TEST_CASE("every lesson's file is in the course") {
  const auto is_lesson = [](const EmbeddedFile& file) {
    return file.path.ends_with(".scenario") && !file.path.starts_with("scenarios/trials/");
  };
  CHECK(std::ssize(all_lessons()) == std::ranges::count_if(lesson_files(), is_lesson));
}

TEST_CASE("one loss of power loses a record under acks=all, if the followers were killed first") {
  const Replay told = replay(R"(brokers 3
    topic orders replicas=1,2,3 min.insync.replicas=2
    producer p acks=all
    send p orders A
    flush p
    sync 1 2 3
    send p orders B
    flush p
    crash 2 3
    wait until isr orders is 1
    power-off 1
    wait until leader orders is none
    start 1 2 3
    settle
    expect lost B
    expect log orders on 2 is A)");
  INFO(told.text);
  CHECK(told.run.passed());
}

TEST_CASE("every lesson asks, explains and expects something") {
  for (const Lesson& lesson : all_lessons()) {
    for (const Script& script : versions_of(lesson)) {
      INFO(lesson.name, " ", script.variant);
      CHECK(script.title.ends_with("?"));
      CHECK(has_line<action::Ask>(script));
      CHECK(has_line<action::Note>(script));
      CHECK(has_line<action::Expect>(script));
    }
  }
}

TEST_CASE("every lesson and variant passes, and can be told, explained and stepped through") {
  for (const Lesson& lesson : all_lessons()) {
    for (const Script& script : versions_of(lesson)) {
      INFO(lesson.name, " ", script.variant);
      const Replay told = replay(script);
      INFO(told.text);
      CHECK(told.run.passed());
      check_fits_80_columns(told.lines);

      const auto first_records = told.run.verdict.records | std::views::take(12);
      Labels labels;
      for (const RecordVerdict& record : first_records) labels.push_back(record.label);
      Experiments experiments(told.run, labels);
      for (const RecordVerdict& record : first_records) {
        const std::size_t steps = explain(experiments, record).steps.size();
        CHECK((steps >= 1 && steps <= 12));
      }
      if (!script.variant.empty()) continue;
      StepViewer viewer(record_steps(script), false);
      CHECK(run_json(viewer.run()).text() == run_json(told.run).text());
      for (; !viewer.at_end(); viewer.press(StepViewer::Key::forward)) {
        CHECK(viewer.screen().size() == StepViewer::height);
        check_fits_80_columns(viewer.screen());
      }
    }
  }
}

TEST_CASE("the first scripts ever written in the language still pass") {
  for (const std::string name : {"leader-crash", "lost-ack", "who-is-all"}) {
    const Script script =
        load_script(SOURCE_DIR "/tests/unit/lessons/examples/" + name + ".scenario");
    CHECK(simulate(configure(script)).passed());
    for (const auto& variant : script.variants) {
      CHECK(simulate(configure(script, variant.name)).passed());
    }
  }
}

}  // namespace minikafka
