#include "scenarios/views/tour/tour.h"

#include <doctest/doctest.h>

#include "common/base/text.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/script/embedded.h"
#include "scenarios/engine/search/lab.h"

namespace minikafka {
namespace {

bool is_lesson(const std::string& name) {
  return std::ranges::count(all_lessons(), name, &Lesson::name) == 1;
}

const Texts sample_source = lines_in(R"(// The opening.
#include <string>

int twice(int number);

// Above.
int twice(int number) {
  // Inside.
  return add(number, number);
}

int add(int one, int other) { return one + other; }
int add(long one, long other) { return 0; }
)");

}  // namespace

TEST_CASE("a definition is quoted with its comments and its line numbers") {
  const Passages passages = quote_definition(sample_source, "twice");
  REQUIRE(passages.size() == 2);
  CHECK(passages[0].comment == std::vector<std::string>{"// Above."});
  CHECK(passages[0].line == 7);
  CHECK(passages[1].code == std::vector<std::string>{"  return add(number, number);", "}"});
  CHECK(quote_definition(sample_source, "add(long")[0].code.size() == 1);
  CHECK(quote_opening(sample_source) == std::vector<std::string>{"// The opening."});
}

TEST_CASE("a line is shown in its function, and in a class that is the member") {
  using Range = std::array<std::size_t, 2>;
  CHECK(definition_around(sample_source, 8) == Range{5, 10});
  const Texts lines = lines_in(R"(class Counter {
 public:
  int one() { return 1; }
  // Above.
  int two() {
    return 2;
  }
};
)");
  CHECK(definition_around(lines, 0) == Range{0, 8});
  CHECK(definition_around(lines, 2) == Range{2, 3});
  CHECK(definition_around(lines, 5) == Range{3, 7});
}

TEST_CASE("a name that is missing or ambiguous is an error") {
  CHECK_THROWS_AS((void)quote_definition(sample_source, "thrice"), std::logic_error);
  CHECK_THROWS_AS((void)quote_definition(sample_source, "add"), std::logic_error);
  CHECK_THROWS_AS((void)quote({.path = "broker/nowhere.h"}), std::logic_error);
  CHECK_THROWS_AS((void)quote({.path = "broker/controller/election.h", .names = {"vote"}}),
                  std::logic_error);
}

TEST_CASE("all that the tour quotes is there, and chapters and lessons name each other") {
  for (const Chapter& chapter : tour_chapters()) {
    INFO(chapter.id);
    CHECK_FALSE(chapter.in_kafka.empty());
    CHECK_FALSE(chapter.lessons.empty());
    CHECK(any_has(chapter.stops, &Stop::heading, "Exercise"));
    for (const Stop& stop : chapter.stops) {
      INFO(stop.path);
      CHECK((stop.path.empty() || !quote(stop).passages.empty() || !quote(stop).opening.empty()));
    }
    for (const std::string& lesson : chapter.lessons) CHECK_MESSAGE(is_lesson(lesson), lesson);
  }
  for (const Lesson& lesson : all_lessons()) {
    INFO(lesson.name);
    const auto owns = [&](const Chapter& chapter) {
      return contains(chapter.own_lessons, lesson.name);
    };
    REQUIRE(std::ranges::count_if(tour_chapters(), owns) == 1);
    CHECK(owns(*chapters_of(lesson.name).front()));
  }
}

TEST_CASE("each exercise edits code that its chapter shows") {
  const auto code_of = [](const Stop& stop) {
    std::string code;
    for (const Passage& passage : quote(stop).passages) code += join(passage.code, "\n") + "\n";
    return code;
  };
  const auto exercises = searching::built_in_exercises();
  std::vector<std::string> rules;
  for (const Chapter& chapter : tour_chapters()) {
    std::map<std::string, std::string> shown;
    for (const Stop& stop : chapter.stops) {
      if (!stop.line_with.empty()) {
        CHECK_MESSAGE(shown[stop.path].find(stop.line_with) != std::string::npos, stop.line_with);
      } else if (!stop.path.empty()) {
        shown[stop.path] += code_of(stop);
      }
      for (const searching::LabExercise& exercise : exercises) {
        if (!contains(stop.listing, "./run.sh lab " + exercise.name + " answer.cpp")) continue;
        rules.push_back(exercise.name);
        CHECK(shown[exercise.replaces] == code_of({.path = exercise.replaces}));
      }
    }
  }
  CHECK(join(rules, " ") ==
        "high-watermark acks election truncation retry duplicate-check last-stable-offset");
}

TEST_CASE("the lessons that a file's opening comment names exist") {
  for (const EmbeddedFile& file : source_files()) {
    for (const std::string& line : quote_opening(lines_in(file.content))) {
      if (!line.starts_with("// Lesson")) continue;
      const std::size_t start = line.find(':') + 1;
      for (const std::string& name : split(line.substr(start, line.find('.') - start), ',')) {
        CHECK_MESSAGE(is_lesson(name), file.path, " names ", name);
      }
    }
  }
}

TEST_CASE("the page shows code as text") {
  const std::string html = tour_html({"leader-crash"});
  CHECK(html.find("Decision&lt;BrokerId&gt; elect(") != std::string::npos);
  CHECK(html.find("<a href=\"leader-crash.html#chapter=election\">") != std::string::npos);
  CHECK(html.find("lost-ack.html") == std::string::npos);
  CHECK(tour_html().find(".html") == std::string::npos);
}

}  // namespace minikafka
