#include "scenarios/engine/runner/program.h"

#include <cctype>

namespace minikafka {
namespace {

bool has_label(std::string_view text, std::string_view label) {
  const auto goes_on = [&](unsigned char edge, unsigned char beside) {
    return label.size() <= 4 ? std::isalnum(beside) != 0
                             : std::isdigit(edge) != 0 && std::isdigit(beside) != 0;
  };
  for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at + 1)) {
    const std::size_t end = at + label.size();
    if (at > 0 && goes_on(label.front(), text[at - 1])) continue;
    if (end == text.size() || !goes_on(label.back(), text[end])) return true;
  }
  return false;
}

}  // namespace

LabelFinder label_finder(const Script& script) {
  std::set<std::string> sent;
  for (const action::Send* send : actions_in<action::Send>(script.lines)) {
    sent.insert(send->labels.begin(), send->labels.end());
  }
  return [sent = std::move(sent)](BytesView text) {
    Labels found;
    if (sent.contains(std::string(text))) return Labels{std::string(text)};
    for (const std::string& label : sent) {
      if (has_label(text, label)) found.push_back(label);
    }
    return found;
  };
}

}  // namespace minikafka
