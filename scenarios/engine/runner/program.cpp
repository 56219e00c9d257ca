#include "scenarios/engine/runner/program.h"

#include <cctype>

namespace minikafka {
namespace {

bool is_whole(std::string_view text, std::size_t at, std::string_view label) {
  const auto goes_on = [&](unsigned char edge, unsigned char beside) {
    return label.size() <= 4 ? std::isalnum(beside) != 0
                             : std::isdigit(edge) != 0 && std::isdigit(beside) != 0;
  };
  const std::size_t end = at + label.size();
  return (at == 0 || !goes_on(label.front(), text[at - 1])) &&
         (end == text.size() || !goes_on(label.back(), text[end]));
}

}  // namespace

LabelFinder label_finder(const Script& script) {
  std::set<std::string, std::less<>> sent;
  for (const action::Send* send : actions_in<action::Send>(script.lines)) {
    sent.insert(send->labels.begin(), send->labels.end());
  }
  return [sent = std::move(sent)](BytesView text) {
    if (sent.contains(text)) return Labels{std::string(text)};
    Labels found;
    for (std::size_t at = 0; at < text.size(); ++at) {
      // It grows for as long as some label begins with it.
      for (std::size_t size = 1; at + size <= text.size(); ++size) {
        const std::string_view part = text.substr(at, size);
        const auto next = sent.lower_bound(part);
        if (next == sent.end() || !next->starts_with(part)) break;
        if (*next == part && is_whole(text, at, part) && !contains(found, part)) {
          found.push_back(*next);
        }
      }
    }
    return found;
  };
}

}  // namespace minikafka
