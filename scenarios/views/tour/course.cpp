
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/tour/tour.h"

namespace minikafka {
namespace {

// Past either end of a route is the index.
void add_neighbours(page::Links& links, const std::string& name, const Route& route) {
  const auto place = std::ranges::find(route.lessons, name);
  if (place == route.lessons.end()) return;
  const bool is_first = place == route.lessons.begin();
  const bool is_last = place + 1 == route.lessons.end();
  if (!is_first || !route.name.empty()) {
    links.push_back({"Previous", (is_first ? "index" : place[-1]) + ".html", route.name});
  }
  if (!is_last || !route.name.empty()) {
    links.push_back({"Next", (is_last ? "index" : place[1]) + ".html", route.name});
  }
}

}  // namespace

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
  const auto route_json = [](const Route& route) {
    return JsonObject{{"name", route.name}, {"lessons", route.lessons}};
  };
  const JsonObject data{{"kind", "course"},
                        {"lessons", index},
                        {"routes", json_array(course.routes, route_json)},
                        {"links", links}};
  pages["index.html"] = page::document(data.text());
  return pages;
}

}  // namespace minikafka
