// Quotes the source by name, so that a quotation cannot drift from the code.
#pragma once

#include <string>
#include <vector>

namespace minikafka {

// A comment, and the code that it stands above. Either may be empty.
struct Passage {
  std::vector<std::string> comment;  // As in the file, with its slashes.
  std::vector<std::string> code;
  std::size_t line = 0;  // Of the first line of code.
};

using Passages = std::vector<Passage>;

// The comment that opens a file.
[[nodiscard]] std::vector<std::string> quote_opening(std::string_view source);
// The rest of the file, without its includes and namespaces.
[[nodiscard]] Passages quote_body(std::string_view source);
// A function or a type that starts at the left margin. To tell overloads apart, `name` may go on
// into the parameters. Throws std::logic_error unless exactly one has that name.
[[nodiscard]] Passages quote_definition(std::string_view source, std::string_view name);

}  // namespace minikafka
