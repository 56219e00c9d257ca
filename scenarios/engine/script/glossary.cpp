#include "scenarios/engine/script/glossary.h"

#include "common/base/lists.h"
#include "common/base/names.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka {
namespace {

const GlossaryEntry* find_entry(const std::string& form) {
  for (const GlossaryEntry& entry : glossary()) {
    if (any_has(entry.forms, lower_case, lower_case(form))) return &entry;
  }
  return nullptr;
}

}  // namespace

const std::vector<GlossaryEntry>& glossary() {
  static const std::vector<GlossaryEntry> entries = [] {
    std::vector<GlossaryEntry> list;
    for (const std::string& line : split(content_of(lesson_files(), "glossary.txt"), '\n')) {
      if (line.starts_with('#')) continue;
      const std::vector<std::string> halves = split(line, '|');
      const std::vector<std::string> forms = split(halves.at(0), ',');
      list.push_back({forms.at(0), forms, halves.at(1)});
    }
    return list;
  }();
  return entries;
}

bool is_in_glossary(const std::string& form) { return find_entry(form) != nullptr; }

const GlossaryEntry& glossary_entry(const std::string& form) {
  if (const GlossaryEntry* entry = find_entry(form)) return *entry;
  throw InputError("the glossary has no term " + in_quotes(form) +
                   did_you_mean(form, names_of(glossary())));
}

}  // namespace minikafka
