// Reads a whole file, and checks what no single line can show.
#include <fmt/format.h>

#include <unordered_set>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/script/script_limits.h"

namespace minikafka {
namespace {

// A line may name a label or a variant that a later line brings in, but not one that none does.
class References {
 public:
  References(const Script& script, const Cast& cast) : cast_(cast) {
    for (const action::Variant& variant : script.variants) variants_.push_back(variant.name);
    for (const Line& line : script.lines) {
      if (line.as<action::Send>() == nullptr) continue;
      const Labels& labels = line.as<action::Send>()->labels;
      sent_.insert(labels.begin(), labels.end());
      if (suggestions_.size() < 1000) {
        suggestions_.insert(suggestions_.end(), labels.begin(), labels.end());
      }
    }
  }

  void check(const Line& line) const {
    if (const auto* expect = line.as<action::Expect>()) {
      check_variant(expect->variant);
      check(expect->condition);
    }
    if (const auto* note = line.as<action::Note>()) check_variant(note->variant);
    if (const auto* wait = line.as<action::WaitUntil>()) check(wait->condition);
    if (const auto* strike = line.as<action::StrikeAt>();
        strike != nullptr && !strike->label.empty()) {
      check_label(strike->label);
    }
    if (const auto* ask = line.as<action::Ask>()) check(ask->question);
  }

 private:
  void check(const Condition& condition) const {
    if (const auto* comparison = std::get_if<Comparison>(&condition.claim)) {
      return check(comparison->question);
    }
    for (const auto& label : std::get<RecordsAre>(condition.claim).labels) check_label(label);
  }

  void check(const Question& question) const {
    using enum Question::About;
    if (question.about == error && cast_.clients.contains(question.name)) return;
    if (question.about == fate || question.about == error || question.about == offset) {
      check_label(question.name);
    }
  }

  void check_label(const std::string& label) const {
    if (sent_.contains(label)) return;
    throw InputError("no line sends " + in_quotes(label) + did_you_mean(label, suggestions_));
  }

  void check_variant(const std::string& name) const {
    if (name.empty() || contains(variants_, name)) return;
    throw InputError("there is no variant " + in_quotes(name) + did_you_mean(name, variants_));
  }

  const Cast& cast_;
  std::vector<std::string> variants_;
  std::unordered_set<std::string_view> sent_;
  Labels suggestions_;
};

void add(Script& script, Line line) {
  if (const auto* title = line.as<action::Title>()) {
    if (!script.title.empty()) throw InputError("a script has only one title");
    script.title = title->text;
  } else if (const auto* seed = line.as<action::Seed>()) {
    script.seed = seed->value;
  } else if (const auto* variant = line.as<action::Variant>()) {
    if (std::ranges::count(script.variants, variant->name, &action::Variant::name) > 0) {
      throw InputError("an earlier line declares the variant " + variant->name);
    }
    script.variants.push_back(*variant);
  }
  script.lines.push_back(std::move(line));
}

}  // namespace

Script parse_script(std::string_view text, const std::string& name) {
  if (std::ssize(text) > script_limits::file_bytes) {
    throw InputError(fmt::format("{}: this is past the limit of {} MiB for a script", name,
                                 script_limits::file_bytes >> 20));
  }
  Script script{name};
  Checker checker;
  int number = 0;
  try {
    while (!text.empty()) {
      ++number;
      if (auto line = checker.check(take_line(text), number)) add(script, std::move(*line));
    }
    number = std::max(number, 1);
    if (checker.cast().brokers == 0) {
      throw InputError("the script starts no cluster; it needs a line such as \"brokers 3\"");
    }

    std::vector<Line> setup;
    std::ranges::copy_if(script.lines, std::back_inserter(setup), &Line::is_setup);
    const References references(script, checker.cast());
    for (const Line& line : script.lines) {
      number = line.number;
      references.check(line);
      if (const auto* variant = line.as<action::Variant>()) {
        std::vector<Line> trial = setup;
        apply_overrides(trial, variant->overrides);
      }
    }
  } catch (const InputError& mistake) {
    throw InputError(fmt::format("{}:{}: {}", name, number, mistake.what()));
  }
  return script;
}

}  // namespace minikafka
