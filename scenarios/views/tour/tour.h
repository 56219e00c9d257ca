// The source as a short book. tour.txt holds its prose, and names the code that it quotes.
#pragma once

#include "scenarios/engine/script/course.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka {

// One part of a chapter. It has one of the first four.
struct Stop {
  std::string heading;
  std::string prose;
  Texts listing;             // Commands, a picture, or a run.
  std::string path;          // Of a file that is quoted.
  Texts names;               // None for the whole file, and "-" for its opening alone.
  bool first_visit = false;  // To this file.
  std::string line_with;     // If given, only the line with this text is quoted.
};

struct Quotation {
  Texts opening;  // The file's opening comment, at the first visit.
  Passages passages;
};

struct Chapter {
  std::size_t number = 0;
  std::string id;
  std::string title;
  std::string in_kafka;
  Texts lessons;      // All that run its code.
  Texts own_lessons;  // Those of them that are mainly about it.
  std::vector<Stop> stops;
};

// Throws std::logic_error if the file or a definition is not there.
[[nodiscard]] Quotation quote(const Stop& stop);

[[nodiscard]] const std::vector<Chapter>& tour_chapters();
// Those that name this lesson. Its own chapter comes first.
[[nodiscard]] std::vector<const Chapter*> chapters_of(const std::string& lesson);

void print_contents(TextPage& page);
void print_chapter(const Chapter& chapter, TextPage& page);
// One page that needs no other file. For these lessons, it links to LESSON.html beside it.
[[nodiscard]] std::string tour_html(const Texts& lessons = {});

// The course as one folder of pages: the lessons, the tour and an index, which link to each other.
//
// By the name of each file. With `playground`, they also link to playground.html beside them.
[[nodiscard]] std::map<std::string, std::string> course_pages(const Course& course, bool playground,
                                                              const page::OnRun& on_run);

}  // namespace minikafka
