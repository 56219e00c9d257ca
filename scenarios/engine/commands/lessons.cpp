#include "scenarios/engine/lessons.h"

#include <filesystem>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/commands/lesson_commands.h"
#include "scenarios/engine/narration/text_page.h"
#include "scenarios/engine/page/pages.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/tour/tour.h"

namespace minikafka {
namespace {

void write_course(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder " + folder + ": " + error.message());
  for (std::size_t i = 0; i < all_lessons().size(); ++i) {
    const std::string& name = all_lessons()[i].name;
    const std::vector<const Chapter*> chapters = chapters_of(name);
    write_file(folder + "/" + name + ".html",
               page::course_lesson_page(i, chapters.empty() ? "" : chapters.front()->id));
  }
  write_file(folder + "/tour.html", tour_html(true));
  write_file(folder + "/index.html", page::course_index_page());
}

int list_lessons(const Arguments& arguments) {
  TextPage page = standard_output_page();
  if (const std::optional<std::string> folder = arguments.text("html")) {
    write_course(*folder);
    page.line("Wrote the course. Open " + *folder + "/index.html");
    return 0;
  }
  std::size_t indent = 0;
  for (const Lesson& lesson : all_lessons()) indent = std::max(indent, lesson.name.size() + 4);
  std::string part;
  for (const Lesson& lesson : all_lessons()) {
    if (lesson.part != part) {
      part = lesson.part;
      page.gap();
      page.line(part, TextPage::Style::strong);
    }
    const Script script = parse_script(lesson.text, lesson.name);
    page.paragraph(pad("  " + lesson.name, indent), script.title);
    std::vector<std::string> variants;
    for (const action::Variant& variant : script.variants) variants.push_back(variant.name);
    if (variants.empty()) continue;
    page.paragraph(pad("", indent), "variants: " + join(variants, ", "), TextPage::Style::faint);
  }
  page.gap();
  page.line("Replay one with: minikafka run LESSON [--variant NAME]");
  return 0;
}

}  // namespace

Command lessons_command() {
  return {.name = "lessons",
          .summary = "List the lessons.",
          .flags = {{"html", "DIR", "Write the whole course there as pages, ready to hand out."}},
          .run = list_lessons};
}

}  // namespace minikafka
