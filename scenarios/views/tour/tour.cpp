#include "scenarios/views/tour/tour.h"

namespace minikafka {
namespace {

// "PATH", for a whole file, or "PATH NAME | NAME".
Stop visit(const std::string& line, std::set<std::string>& visited) {
  const std::string path = line.substr(0, line.find(' '));
  return {"", path, split(line.substr(path.size()), '|'), visited.insert(path).second};
}

std::vector<Chapter> read_tour(std::string_view outline) {
  std::vector<Chapter> chapters;
  std::set<std::string> visited;
  for (const std::string& line : split(outline, '\n')) {
    const std::size_t space = line.find(' ');
    const std::string mark = line.substr(0, space);
    const std::string rest = line.substr(space + 1);
    if (mark == "#") {
      chapters.push_back({rest.substr(0, rest.find(": ")), rest.substr(rest.find(": ") + 2)});
    } else if (chapters.empty()) {
      continue;  // The outline's own instructions.
    } else if (mark == "kafka:") {
      chapters.back().in_kafka = rest;
    } else if (mark == "lessons:") {
      chapters.back().own_lessons = chapters.back().lessons = split(rest, ' ');
    } else if (mark == "also:") {
      std::ranges::copy(split(rest, ' '), std::back_inserter(chapters.back().lessons));
    } else if (mark == ">") {
      chapters.back().stops.push_back(visit(rest, visited));
    } else if (mark == "*") {
      chapters.back().stops.push_back({rest});
    } else {
      chapters.back().stops.back().prose += " " + line;
    }
  }
  return chapters;
}

void add_exercise(std::map<std::string, std::string> fields, std::vector<Chapter>& chapters) {
  const auto chapter = std::ranges::find(chapters, fields["chapter"], &Chapter::id);
  MK_ASSERT(chapter != chapters.end(), "an exercise names a chapter");
  std::string code = fields["code"];
  const std::string replaced = code.substr(code.find('`'), code.rfind('`') - code.find('`') + 1);
  std::erase(code, '`');
  chapter->stops.insert(chapter->stops.end(),
                        {{.prose = fmt::format("Exercise. In this line, replace {} with `{}`.",
                                               replaced, fields["becomes"]),
                          .opens_exercise = true},
                         {.path = fields["file"], .line_with = code},
                         {.prose = "Then run:", .command = "./run.sh " + fields["run"]},
                         {fmt::format("{} Look for \"{}\" in the output. Then put the line back.",
                                      fields["result"], fields["prints"])}});
}

std::vector<Chapter> with_exercises(std::vector<Chapter> chapters, std::string_view table) {
  std::map<std::string, std::string> fields;
  for (const std::string& line : split(table.substr(table.find("\n# ")), '\n')) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos) fields[line.substr(0, colon)] = line.substr(colon + 2);
    if (line.starts_with("result: ")) add_exercise(std::exchange(fields, {}), chapters);
  }
  return chapters;
}

}  // namespace

Quotation quote(const Stop& stop) {
  const std::string_view source = source_file(stop.path);
  if (source.empty()) throw std::logic_error("the tour finds no file " + stop.path);
  if (!stop.line_with.empty()) return {.passages = {quote_line(source, stop.line_with)}};
  Quotation quotation;
  if (stop.first_visit) quotation.opening = quote_opening(source);
  Passages& passages = quotation.passages;
  if (contains(stop.names, "-")) return quotation;
  if (stop.names.empty()) passages = quote_body(source);
  for (const std::string& name : stop.names) {
    if (!passages.empty()) passages.back().code.emplace_back();
    std::ranges::move(quote_definition(source, name), std::back_inserter(passages));
  }
  return quotation;
}

const std::vector<Chapter>& tour_chapters() {
  static const std::vector<Chapter> chapters = with_exercises(
      read_tour(content_of(tour_files(), "tour.txt")), content_of(tour_files(), "exercises.txt"));
  return chapters;
}

std::vector<const Chapter*> chapters_of(const std::string& lesson) {
  std::vector<const Chapter*> found;
  for (const Chapter& chapter : tour_chapters()) {
    if (contains(chapter.lessons, lesson)) found.push_back(&chapter);
  }
  std::ranges::stable_partition(
      found, [&](const Chapter* chapter) { return contains(chapter->own_lessons, lesson); });
  return found;
}

void print_contents(TextPage& page) {
  page.line("A tour of minikafka's source", Style::strong);
  page.gap();
  int number = 0;
  for (const Chapter& chapter : tour_chapters()) {
    page.paragraph(fmt::format("{:>4}. {:<22}", ++number, chapter.id), chapter.title);
  }
  page.gap();
  page.line("Read one chapter with `minikafka tour NAME`, or all with `tour --html FILE`.");
}

void print_chapter(const Chapter& chapter, TextPage& page) {
  page.gap();
  page.line(std::string(TextPage::width, '='));
  page.line(fmt::format("{}. {}", &chapter - tour_chapters().data() + 1, chapter.title),
            Style::strong);
  page.paragraph("In Kafka: ", chapter.in_kafka);
  page.paragraph("Lessons:  ", join(chapter.lessons, ", "));
  for (const Stop& stop : chapter.stops) {
    page.gap();
    page.paragraph("", stop.prose, Style::strong);
    if (!stop.command.empty()) page.line("    " + stop.command);
    if (stop.path.empty()) continue;
    page.line(fmt::format("{:-<80}", fmt::format("---- {} ", stop.path)), Style::faint);
    const auto [opening, passages] = quote(stop);
    for (const std::string& line : opening) page.line("      " + line, Style::good);
    if (!opening.empty()) page.gap();
    for (const Passage& passage : passages) {
      for (const std::string& line : passage.comment) page.line("      " + line, Style::good);
      std::size_t number = passage.line;
      for (const std::string& line : passage.code) {
        line.empty() ? page.gap() : page.line(fmt::format("{:>4}  {}", number, line));
        ++number;
      }
    }
  }
}

}  // namespace minikafka
