// The glossary, which scenarios/lessons/glossary.txt holds. It feeds `help`, the notes under a
// story, the pages and docs/glossary.md.
#pragma once

#include <string>
#include <vector>

namespace minikafka {

struct GlossaryEntry {
  std::string name;
  std::vector<std::string> forms;  // The name, and the other ways in which texts write it.
  std::string meaning;             // A sentence or two.

  // The first sentence, which is enough to read on.
  [[nodiscard]] std::string in_short() const {
    return meaning.substr(0, (meaning + " ").find(". ") + 1);
  }
};

[[nodiscard]] const std::vector<GlossaryEntry>& glossary();
// These go by any of its forms, in any case. The second throws InputError.
[[nodiscard]] bool is_in_glossary(const std::string& form);
[[nodiscard]] const GlossaryEntry& glossary_entry(const std::string& form);

}  // namespace minikafka
