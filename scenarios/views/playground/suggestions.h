// suggestions.h: what may come next in a script, for an editor.
//
// There is no second grammar. Each known word is put at the end of the line, and is suggested if
// the command's own parser has no objection.
#pragma once

#include <string>
#include <vector>

namespace minikafka::playground {

struct Suggestion {
  std::string word;  // A setting's name ends in "=".
  std::string detail;
  std::string help;
};

// `text` is a script up to the place where a word begins, or the value of a setting.
[[nodiscard]] std::vector<Suggestion> suggestions_after(std::string_view text);

}  // namespace minikafka::playground
