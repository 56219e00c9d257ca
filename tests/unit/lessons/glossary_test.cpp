// The course never uses a word before it has said what the word means.

#include <doctest/doctest.h>

#include "common/native/real_disk.h"
#include "scenarios/engine/script/course.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

// Its words in lower case, with a space on each side. A setting's name is one word.
std::string spaced_words(const std::string& text) {
  std::string plain = lower_case(text) + " ";
  for (std::size_t i = 0; i + 1 < plain.size(); ++i) {
    const bool joins = contains(std::string("._-"), plain[i]) && std::isalpha(plain[i + 1]) != 0;
    if (std::isalnum(static_cast<unsigned char>(plain[i])) == 0 && !joins) plain[i] = ' ';
  }
  return " " + join(split(plain, ' '), " ") + " ";
}

// The longest forms are taken out first, so that "idempotency key" is no use of "key".
std::set<std::string> terms_used(const std::string& text) {
  std::vector<std::pair<std::string, std::string>> forms;
  for (const GlossaryEntry& entry : glossary()) {
    for (const std::string& form : entry.forms) forms.emplace_back(lower_case(form), entry.name);
  }
  std::ranges::stable_sort(forms, std::greater(), [](auto& each) { return each.first.size(); });
  std::string words = spaced_words(text);
  std::set<std::string> used;
  for (const auto& [form, name] : forms) {
    for (const char* ending : {" ", "s ", "es "}) {
      const std::string rest = replace_all(words, " " + form + ending, " | ");
      if (std::exchange(words, rest) != rest) used.insert(name);
    }
  }
  return used;
}

struct TermsTold {
  std::set<std::string> defined;
  std::set<std::string> used;
};

// The last lines, which name other variants and the tour's chapters, are no part of the story.
const TermsTold& told_in(const std::string& name) {
  static std::map<std::string, TermsTold> all;
  if (all.contains(name)) return all.at(name);
  TermsTold& told = all[name];
  const Script script = parse_script(entry_named(all_lessons(), name, "lesson").text, name);
  for (const action::Terms* terms : actions_in<action::Terms>(script.lines)) {
    told.defined.insert(terms->names.begin(), terms->names.end());
  }
  std::vector<std::string> variants = names_of(script.variants);
  variants.emplace_back();
  for (const std::string& variant : variants) {
    const std::string text = replay(configure(script, variant)).text;
    told.used.merge(terms_used(text.substr(0, text.find("Try --variant"))));
  }
  if (!script.variants.empty()) told.used.insert("variant");
  return told;
}

std::string undefined_on(const std::vector<std::string>& lessons) {
  std::set<std::string> known;
  std::string faults;
  for (const std::string& lesson : lessons) {
    known.insert(told_in(lesson).defined.begin(), told_in(lesson).defined.end());
    for (const std::string& term : told_in(lesson).used) {
      if (known.insert(term).second) faults += lesson + ": " + term + "\n";
    }
  }
  return faults;
}

TEST_CASE("no route, and not the whole course, uses a term before it defines it") {
  CHECK(undefined_on(names_of(all_lessons())) == "");
  for (const Route& route : built_in_course().routes) {
    INFO(route.name);
    CHECK(undefined_on(route.lessons) == "");
  }
  CHECK(undefined_on({"why-a-log", "leader-crash"}).find("leader-crash: ISR") != std::string::npos);
}

TEST_CASE("a sentence of a lesson that speaks of a commit says which kind it means") {
  for (const Lesson& lesson : all_lessons()) {
    const Script script = parse_script(lesson.text, lesson.name);
    std::vector<std::string> texts{script.title};
    for (const Line& line : script.lines) {
      if (const auto* say = line.as<action::Say>()) texts.push_back(say->text);
      if (const auto* note = line.as<action::Note>()) texts.push_back(note->text);
      if (const auto* ask = line.as<action::Ask>()) texts.push_back(ask->text);
    }
    for (const Step& step : steps_of(replay(configure(script)).run)) {
      if (step.event) texts.push_back(step.text);
    }
    const std::string all = replace_all(replace_all(join(texts, "\n"), ". ", "\n"), "? ", "\n");
    for (const std::string& sentence : split(lower_case(all), '\n')) {
      const auto has = [&](const std::string& word) {
        return sentence.find(word) != std::string::npos;
      };
      const auto kinds =
          split("record offset transaction checkpoint pre-commit read_committed tells", ' ');
      CHECK_MESSAGE((!has("commit") || std::ranges::any_of(kinds, has)), lesson.name, ": ",
                    sentence);
    }
  }
}

TEST_CASE("the seven lessons at the heart of the course print at most 430 lines") {
  std::size_t lines = 0;
  for (const std::string& name : split("first-record leader-crash lost-ack commit-order "
                                       "consume-transform-produce double-charge keys-and-order",
                                       ' ')) {
    // The command adds a line or two that point into the tour.
    lines += replay(configure(parse_script(entry_named(all_lessons(), name, "").text, name)))
                 .lines.size() +
             1;
  }
  CHECK(lines <= 430);
}

TEST_CASE("docs/glossary.md lists the glossary; REWRITE_DOCS=1 brings it up to date") {
  RealDisk docs(SOURCE_DIR "/docs");
  const std::string page = read_file(docs, "glossary.md").value_or("");
  std::string current = page.substr(0, page.find("\n|")) + "\n| Term | Meaning |\n|---|---|\n";
  std::vector<GlossaryEntry> entries = glossary();
  std::ranges::sort(entries, {}, [](const GlossaryEntry& entry) { return lower_case(entry.name); });
  std::set<std::string> forms;
  for (const GlossaryEntry& entry : entries) {
    current += fmt::format("| {} | {} |\n", entry.name, entry.meaning);
    CHECK_MESSAGE(entry.in_short().size() <= 76, entry.name);
    for (const std::string& form : entry.forms) CHECK_MESSAGE(forms.insert(form).second, form);
  }
  if (std::getenv("REWRITE_DOCS") != nullptr) {
    replace_file(docs, "glossary.md", current, Durability::cached);
  }
  CHECK(read_file(docs, "glossary.md").value_or("") == current);
}

}  // namespace
}  // namespace minikafka
