#include "scenarios/views/tour/tour.h"

namespace minikafka {
namespace {

// Throws std::logic_error if the binary does not have it.
std::string_view file_at(const std::string& path) {
  for (const auto files : {source_files(), lab_files(), tour_files()}) {
    if (const auto* file = find_by(files, &EmbeddedFile::path, path)) return file->content;
  }
  throw std::logic_error("the tour finds no file " + path);
}

// "PATH", for a whole file, or "PATH NAME | NAME". An exercise's opening is for the lab.
Stop visit(const std::string& line, std::set<std::string>& visited) {
  const std::string path = line.substr(0, line.find(' '));
  return {.path = path,
          .names = split(line.substr(path.size()), '|'),
          .first_visit = visited.insert(path).second && !path.starts_with("scenarios/lab/")};
}

// One line to change, and a command that shows what the line was for.
std::vector<Stop> change_to_try(std::map<std::string, std::string> fields) {
  std::string code = fields["code:"];
  const std::string replaced = code.substr(code.find('`'), code.rfind('`') - code.find('`') + 1);
  std::erase(code, '`');
  return {
      {.heading = "Exercise"},
      {.prose = fmt::format("In this line, replace {} with `{}`.", replaced, fields["becomes:"])},
      {.path = fields["file:"], .line_with = code},
      {.listing = {"./run.sh " + fields["run:"]}},
      {.prose = fmt::format("{} Look for \"{}\" in the output. Then put the line back.",
                            fields["result:"], fields["prints:"])}};
}

// The top of tour.txt describes the marks.
std::vector<Chapter> read_tour(std::string_view outline) {
  std::vector<Chapter> chapters;
  std::set<std::string> visited;
  std::map<std::string, std::string> fields;
  for (const std::string& line : typed_lines(outline.substr(outline.find("\n# ") + 1))) {
    const std::string mark = line.substr(0, line.find(' '));
    const std::string rest = line.substr(std::min(mark.size() + 1, line.size()));
    if (mark == "#") {
      const std::size_t colon = rest.find(": ");
      chapters.push_back({chapters.size() + 1, rest.substr(0, colon), rest.substr(colon + 2)});
    }
    Chapter& chapter = chapters.back();
    std::vector<Stop>& stops = chapter.stops;
    fields[mark] = rest;
    if (mark == "kafka:") chapter.in_kafka = rest;
    if (mark == "lessons:") chapter.own_lessons = split(rest, ' ');
    if (mark == "lessons:" || mark == "also:") add_all(chapter.lessons, split(rest, ' '));
    if (mark == "=") stops.push_back({.heading = rest});
    if (mark == "*") stops.push_back({.prose = rest});
    if (line.starts_with("  ")) stops.back().prose += line.substr(1);
    if (mark == ">") stops.push_back(visit(rest, visited));
    if (mark == "<") stops.push_back({.listing = typed_lines(file_at(rest))});
    if (mark == "|" && stops.back().listing.empty()) stops.emplace_back();
    if (mark == "|") stops.back().listing.push_back(rest);
    if (mark == "result:") add_all(stops, change_to_try(fields));
  }
  return chapters;
}

}  // namespace

Quotation quote(const Stop& stop) {
  const Texts source = lines_in(file_at(stop.path));
  if (!stop.line_with.empty()) return {.passages = {quote_line(source, stop.line_with)}};
  Quotation quotation;
  if (stop.first_visit) quotation.opening = quote_opening(source);
  Passages& passages = quotation.passages;
  if (contains(stop.names, "-")) return quotation;
  if (stop.names.empty()) passages = quote_body(source);
  for (const std::string& name : stop.names) {
    if (!passages.empty()) passages.back().code.emplace_back();
    add_all(passages, quote_definition(source, name));
  }
  return quotation;
}

const std::vector<Chapter>& tour_chapters() {
  static const std::vector<Chapter> chapters = read_tour(content_of(tour_files(), "tour.txt"));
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
  for (const Chapter& chapter : tour_chapters()) {
    page.paragraph(fmt::format("{:>4}. {:<22}", chapter.number, chapter.id), chapter.title);
  }
  page.gap();
  page.line("Read one chapter with `minikafka tour NAME`, or all with `tour --html FILE`.");
}

void print_chapter(const Chapter& chapter, TextPage& page) {
  page.gap();
  page.line(std::string(TextPage::width, '='));
  page.line(fmt::format("{}. {}", chapter.number, chapter.title), Style::strong);
  page.paragraph("In Kafka: ", chapter.in_kafka);
  page.paragraph("Lessons:  ", join(chapter.lessons, ", "));
  for (const Stop& stop : chapter.stops) {
    page.gap();
    if (!stop.heading.empty()) page.line("== " + stop.heading + " ==", Style::strong);
    page.paragraph("", stop.prose);
    for (const std::string& line : stop.listing) page.line(line, Style::question);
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
