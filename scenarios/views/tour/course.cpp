
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/tour/tour.h"

namespace minikafka {

std::map<std::string, std::string> course_pages(bool playground) {
  std::map<std::string, std::string> pages{{"tour.html", tour_html(true)}};
  const std::vector<Lesson>& lessons = all_lessons();
  json::array index;
  for (std::size_t i = 0; i < lessons.size(); ++i) {
    const std::string& name = lessons[i].name;
    page::Links links{{"All lessons", "index.html"}};
    if (const std::vector<const Chapter*> chapters = chapters_of(name); !chapters.empty()) {
      links.push_back({"Tour", "tour.html#" + chapters.front()->id});
    }
    if (playground) links.push_back({"Edit", "playground.html#lesson=" + name});
    if (i > 0) links.push_back({"Previous", lessons[i - 1].name + ".html"});
    if (i + 1 < lessons.size()) links.push_back({"Next", lessons[i + 1].name + ".html"});
    // On a route, the page puts its link in the place of Next.
    for (const auto& [route, names] : all_routes()) {
      const auto place = std::ranges::find(names, name);
      if (place == names.end()) continue;
      const std::string next = place + 1 == names.end() ? "index" : place[1];
      links.push_back({route, next + ".html#route=" + route});
    }
    const Script script = parse_script(lessons[i].text, name);
    pages[name + ".html"] =
        page::document(page::lesson_data(script, "", {}, [](const Run&) {}, links));
    index.push_back(JsonObject{{"name", name},
                               {"part", lessons[i].part},
                               {"title", script.title},
                               {"variants", names_of(script.variants)}});
  }
  page::Links links{{"Read the source", "tour.html"}};
  if (playground) links.push_back({"Playground", "playground.html"});
  const auto route_json = [](const Route& route) {
    return JsonObject{{"name", route.name}, {"lessons", route.lessons}};
  };
  const JsonObject course{{"kind", "course"},
                          {"lessons", index},
                          {"routes", json_array(all_routes(), route_json)},
                          {"links", links}};
  pages["index.html"] = page::document(course.text());
  return pages;
}

}  // namespace minikafka
