// The tour as one page, with each comment beside its code, and the folder of the whole course.
#include "scenarios/views/tour/tour.h"

#include "scenarios/engine/words/script_reader.h"

namespace minikafka {

BOOST_DESCRIBE_STRUCT(Route, (), (name, lessons))

namespace {

// Such as acks=all, linger.ms or send(). A browser's translation must leave it alone.
bool is_code_word(std::string_view word) {
  const std::size_t dot = word.find('.');
  return word.find_first_of("=_") != std::string_view::npos || word.ends_with("()") ||
         (dot != std::string_view::npos && dot + 1 < word.size() && word[dot + 1] >= 'a');
}

// What stands between backticks is code.
std::string prose_html(std::string_view text) {
  std::string html;
  bool in_code = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::clamp(text.find_first_of(" \n`,", at), at + 1, text.size());
    const std::string word = escaped(text.substr(at, end - at));
    if (text[at] == '`') {
      html += (in_code = !in_code) ? "<code translate=no>" : "</code>";
    } else {
      html += !in_code && is_code_word(word) ? "<span translate=no>" + word + "</span>" : word;
    }
    at = end;
  }
  return html;
}

// A link names the chapter, so that the lesson can lead back to it.
std::string lessons_html(const Chapter& chapter, const Texts& lessons) {
  const auto link = [&](const std::string& lesson) {
    if (!contains(lessons, lesson)) return "<code>minikafka run " + lesson + "</code>";
    return fmt::format(R"(<a href="{0}.html#chapter={1}">{0}</a>)", lesson, chapter.id);
  };
  return join(transformed(chapter.lessons, link), ", ");
}

bool is_fact(std::string_view text) {
  return std::ranges::any_of(std::array{"Invariant:", "In Kafka:", "In Flink:", "Lesson"},
                             [&](const char* start) { return text.starts_with(start); });
}

// An empty line ends a paragraph. Indented lines are a drawing or a list, unless they go on with a
// fact.
std::string comment_html(const Texts& comment) {
  std::string html;
  std::string paragraph;
  const auto finish = [&] {
    if (paragraph.starts_with("  ")) {
      html += "<pre translate=no>" + escaped(paragraph) + "</pre>";
    } else if (!paragraph.empty()) {
      html += "<p>" + prose_html(paragraph) + "</p>";
    }
    paragraph.clear();
  };
  for (const std::string& line : comment) {
    const std::string text = line.substr(std::min(line.find("//") + 3, line.size()));
    const bool other_indent = text.starts_with("  ") != paragraph.starts_with("  ");
    if (text.empty() || is_fact(text) || (other_indent && !is_fact(paragraph))) finish();
    if (!text.empty()) paragraph += text + "\n";
  }
  finish();
  return html;
}

std::string quotation_html(const Stop& stop) {
  const auto [opening, passages] = quote(stop);
  std::string html = "<figure><figcaption translate=no>" + stop.path + "</figcaption>\n";
  if (!opening.empty()) html += "<div class=\"opening\">" + comment_html(opening) + "</div>\n";
  for (const Passage& passage : passages) {
    html += "<aside>" + comment_html(passage.comment) + "</aside><pre class=code translate=no>";
    std::size_t number = passage.line;
    for (const std::string& line : passage.code) {
      html += fmt::format("<span data-line={}>{}\n</span>", number++, escaped(line));
    }
    html += "</pre>\n";
  }
  return html + "</figure>\n";
}

std::string chapter_html(const Chapter& chapter, const Texts& lessons) {
  std::string html = fmt::format(
      "<section id=\"{}\"><h2>{}. {}</h2>\n<p class=\"about\"><b>In Kafka:</b> {}<br>"
      "<b>Lessons:</b> <span translate=no>{}</span></p>\n",
      chapter.id, chapter.number, escaped(chapter.title), escaped(chapter.in_kafka),
      lessons_html(chapter, lessons));
  for (const Stop& stop : chapter.stops) {
    if (!stop.heading.empty()) html += "<h3>" + escaped(stop.heading) + "</h3>\n";
    if (!stop.prose.empty()) html += "<p>" + prose_html(stop.prose) + "</p>\n";
    if (!stop.listing.empty()) {
      html += "<pre class=drawing translate=no>" + escaped(join(stop.listing, "\n")) + "</pre>\n";
    }
    if (!stop.path.empty()) html += quotation_html(stop);
  }
  return html + "</section>\n";
}

// Past either end of a route is the index.
void add_neighbours(page::Links& links, const std::string& name, const Route& route) {
  const auto place = std::ranges::find(route.lessons, name);
  if (place == route.lessons.end()) return;
  const std::string past_end = route.name.empty() ? "" : "index";
  const std::string previous = place == route.lessons.begin() ? past_end : place[-1];
  const std::string next = place + 1 == route.lessons.end() ? past_end : place[1];
  if (!previous.empty()) links.push_back({"Previous", previous + ".html", route.name});
  if (!next.empty()) links.push_back({"Next", next + ".html", route.name});
}

}  // namespace

std::string tour_html(const Texts& lessons) {
  std::string contents;
  std::string chapters;
  for (const Chapter& chapter : tour_chapters()) {
    contents +=
        fmt::format("<li><a href=\"#{}\">{}</a></li>\n", chapter.id, escaped(chapter.title));
    chapters += chapter_html(chapter, lessons);
  }
  const auto shared = [](const char* name) { return std::string(content_of(page_files(), name)); };
  const std::string style = (shared("theme.css") + shared("code.css") + shared("glossary.css"))
                                .append(content_of(tour_files(), "tour.css"));
  const std::string script = shared("theme.js") + shared("code.js") + shared("glossary.js");
  return fmt::format(
      fmt::runtime(content_of(tour_files(), "tour.html")),
      fmt::arg("back", lessons.empty() ? "" : "<a href=\"index.html\">All lessons</a>"),
      fmt::arg("style", style), fmt::arg("contents", contents), fmt::arg("chapters", chapters),
      fmt::arg("script", script), fmt::arg("glossary", page::glossary_element()));
}

std::map<std::string, std::string> course_pages(const Course& course, bool playground,
                                                const page::OnRun& on_run) {
  std::map<std::string, std::string> pages{{"tour.html", tour_html(names_of(course.lessons))}};
  json::array index;
  for (const auto& [name, part, text, is_own] : course.lessons) {
    page::Links links{{"All lessons", "index.html"}};
    if (const std::vector<const Chapter*> chapters = chapters_of(name); !chapters.empty()) {
      links.push_back({"Tour", "tour.html#" + chapters.front()->id});
    }
    if (playground) links.push_back({"Edit", "playground.html#lesson=" + name});
    add_neighbours(links, name, {"", names_of(course.lessons)});
    for (const Route& route : course.routes) add_neighbours(links, name, route);
    const Script script = parse_script(text, name);
    pages[name + ".html"] = page::document(page::lesson_data(script, "", {}, on_run, links));
    index.push_back(JsonObject{{"name", name},
                               {"part", part},
                               {"title", script.title},
                               {"variants", names_of(script.variants)}});
  }
  page::Links links{{"Read the source", "tour.html"}};
  if (playground) links.push_back({"Playground", "playground.html"});
  const JsonObject data{
      {"kind", "course"}, {"lessons", index}, {"routes", course.routes}, {"links", links}};
  pages["index.html"] = page::document(data.text());
  return pages;
}

}  // namespace minikafka
