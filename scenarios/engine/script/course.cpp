#include "scenarios/engine/script/course.h"

#include "scenarios/engine/script/embedded.h"

namespace minikafka {
namespace {

std::string without_extension(const std::string& name) {
  return name.ends_with(".scenario") ? name.substr(0, name.rfind('.')) : name;
}

Lesson lesson_named(const std::string& name, const std::string& part, const FolderFile& file) {
  // It becomes the name of a page, and a part of links.
  refuse_if(name.find_first_of(" \t,/\\?#%:&+") != std::string::npos ||
                contains(split("index tour playground", ' '), lower_case(name)),
            in_quotes(name) + " cannot be the name of a page; try one like lost-order");
  if (const auto own = file(name + ".scenario")) return {name, part, *own, true};
  for (const auto& [path, text] : lesson_files()) {
    if (path.starts_with("scenarios/lessons/") && path.ends_with("/" + name + ".scenario")) {
      return {name, part, std::string(text)};
    }
  }
  throw InputError(fmt::format("there is no file {}, and no such lesson of ours{}",
                               in_quotes(name + ".scenario"),
                               did_you_mean(name, names_of(all_lessons()))));
}

Route route_in(const std::string& line) {
  const std::size_t colon = line.rfind(':');
  const std::string names = replace_all(replace_all(line.substr(colon + 1), ",", " "), "\t", " ");
  const Route route{std::string(trim(line.substr(1, colon - 1))),
                    transformed(split(names, ' '), without_extension)};
  if (colon != std::string::npos && !route.name.empty() && !route.lessons.empty()) return route;
  throw InputError("write a route as \"> NAME: LESSON LESSON\"");
}

GlossaryEntry glossary_entry_in(const std::string& line) {
  const Texts halves = split(line, '|');
  const Texts forms = split(halves.at(0), ',');
  return {forms.at(0), forms, halves.at(1)};
}

const GlossaryEntry* find_entry(const std::string& form) {
  for (const GlossaryEntry& entry : glossary()) {
    if (any_has(entry.forms, lower_case, lower_case(form))) return &entry;
  }
  return nullptr;
}

}  // namespace

Texts typed_lines(std::string_view text) {
  refuse_if(!is_utf8(text), "this is not UTF-8 text; save the file as UTF-8");
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  return lines_in(replace_all(text, "\u00a0", " "));
}

Course read_course(const FolderFile& file) {
  Course course;
  std::string part;
  std::string place = "course.txt";
  try {
    int number = 0;
    for (const std::string& typed : typed_lines(file("course.txt").value_or(""))) {
      place = fmt::format("course.txt:{}", ++number);
      const std::string line(trim(typed));
      if (line.starts_with('#')) {
        part = trim(line.substr(1));
      } else if (line.starts_with('>')) {
        course.routes.push_back(route_in(line));
      } else if (any_has(course.lessons, &Lesson::name, without_extension(line))) {
        throw InputError("an earlier line names the lesson " + in_quotes(line));
      } else if (!line.empty()) {
        course.lessons.push_back(lesson_named(without_extension(line), part, file));
      }
    }
    place = "course.txt";
    refuse_if(course.lessons.empty(), "it is missing, or names no lesson");
    for (const auto& [route, names] : course.routes) {
      place = "course.txt, in the route " + in_quotes(route);
      for (const std::string& name : names) require_name(names_of(course.lessons), name, "lesson");
    }
  } catch (const InputError& mistake) {
    throw InputError(place + ": " + mistake.what());
  }
  return course;
}

const Course& built_in_course() {
  static const Course course = read_course([](const std::string& name) {
    const bool is_list = name == "course.txt";
    return is_list ? std::optional<std::string>(content_of(lesson_files(), name)) : std::nullopt;
  });
  return course;
}

const std::vector<GlossaryEntry>& glossary() {
  static const auto lines = split(content_of(lesson_files(), "glossary.txt"), '\n');
  const auto is_entry = [](const std::string& line) { return !line.starts_with('#'); };
  static const auto entries = transformed(filtered(lines, is_entry), glossary_entry_in);
  return entries;
}

bool is_in_glossary(const std::string& form) { return find_entry(form) != nullptr; }

const GlossaryEntry& glossary_entry(const std::string& form) {
  if (const GlossaryEntry* entry = find_entry(form)) return *entry;
  throw InputError("the glossary has no term " + in_quotes(form) +
                   did_you_mean(form, names_of(glossary())));
}

}  // namespace minikafka
