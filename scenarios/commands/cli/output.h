// Where the commands put what they have to say.
#pragma once

#include "scenarios/views/reports/json.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka {

// Standard output, a line at a time, so that a slow stage's story can be watched.
[[nodiscard]] TextPage standard_output_page();
void print_json(const json::object& object);
// Throws InputError if the file cannot be written.
void write_file(const std::string& path, const std::string& content);

// If standard error is a terminal, this replaces its last line. An empty text erases that.
void show_progress(std::string_view text);

}  // namespace minikafka
