// shrink.cpp: from a run that went wrong to a script that a class can read.
//
//   edit the text --> replay it --> is it simpler, and does it break the same promise? --> keep it
//
// It stops when no single edit helps, which it must, since each kept edit lowers complexity(). It
// edits words, and not actions, so it needs to know little of the language, and nothing of a new
// word: an edit that makes no sense is refused by the parser.
//
// Invariant: every script that it keeps has been replayed and has broken that promise. No edit
//            touches a setting that the user gave.
#include "scenarios/engine/search/search.h"
#include "scenarios/engine/search/smallest_part.h"
#include "scenarios/engine/words/commands.h"

namespace minikafka::searching {
namespace {

using LineWords = Texts;

// The simplest first. They stay clear of Kafka's timeouts, so as to mean the same on any stage.
const LineWords round_durations{"1s", "15s", "40s", "1m", "5s", "100ms"};

bool is_duration(const std::string& word) {
  return word[0] >= '0' && word[0] <= '9' && (word.ends_with('s') || word.ends_with('m'));
}

bool is_setup_line(const LineWords& words) {
  return command_named(words[0])->purpose == Purpose::setup;
}

// Replaces whole words from line `first` on. An empty replacement removes the word.
Draft substituted(Draft draft, const std::map<std::string, std::string>& replacements,
                  std::size_t first = 0) {
  for (std::size_t i = first; i < draft.lines.size(); ++i) {
    LineWords words = split(draft.lines[i], ' ');
    for (std::string& word : words) word = value_in(replacements, word, word);
    std::erase(words, "");
    draft.lines[i] = join(words, " ");
  }
  return draft;
}

Draft without_line(Draft draft, std::size_t index) {
  draft.lines.erase(draft.lines.begin() + index);
  return draft;
}

std::vector<LineWords> simpler_forms(const LineWords& words) {
  std::vector<LineWords> forms;
  if (words[0] == "wait" && words[1] == "until") {
    forms.push_back({"flush", "p"});
    for (const std::string& duration : round_durations) forms.push_back({"wait", duration});
  }
  // It may have taken several faults to make this commit fail.
  if (words[0] == "commit") forms.push_back({"abort", words[1]});
  for (std::size_t i = words.size() - 1; i > 0; --i) {
    for (std::size_t count = std::min<std::size_t>(2, words.size() - i); count > 0; --count) {
      LineWords& form = forms.emplace_back(words);
      form.erase(form.begin() + i, form.begin() + i + count);
    }
    for (const std::string& duration : is_duration(words[i]) ? round_durations : LineWords()) {
      if (duration == words[i]) break;
      forms.emplace_back(words)[i] = duration;
    }
  }
  return forms;
}

// "crash 1" and "crash 2" are "crash 1 2". Likewise two sends, and two cuts from the same nodes.
LineWords merged(LineWords first, const LineWords& second) {
  const auto [here, there] = std::ranges::mismatch(first, second);
  first.erase(std::find_if(here, first.end(), [&](auto& word) { return contains(second, word); }),
              first.end());
  first.insert(first.end(), there, second.end());
  return first;
}

// Lines count most, then words, and then commits and numbers that are not round.
std::array<std::size_t, 3> complexity(const Draft& draft) {
  std::array<std::size_t, 3> size{draft.lines.size() + (draft.seed == Draft().seed ? 0 : 1), 0, 0};
  for (const std::string& line : draft.lines) {
    for (const std::string& word : split(line, ' ')) {
      ++size[1];
      if (word == "commit") ++size[2];
      if (is_duration(word)) {
        size[2] += std::ranges::find(round_durations, word) - round_durations.begin();
      }
    }
  }
  return size;
}

std::vector<Draft> default_seed(const Draft& draft) { return {{Draft().seed, draft.lines}}; }

std::vector<Draft> one_partition_edits(const Draft& draft) {
  const Draft one_partition = substituted(draft, {{"partitions=2", ""},
                                                  {"partition=0", ""},
                                                  {"partition=1", ""},
                                                  {"orders/0", "orders"},
                                                  {"orders/1", "orders"}});
  // Partition 1 starts on brokers 2, 3 and 1, and partition 0 on brokers 1, 2 and 3.
  return {one_partition, substituted(one_partition, {{"2", "1"}, {"3", "2"}, {"1", "3"}}, 1)};
}

// Fewer words in a line, a rounder duration, two lines made one.
std::vector<Draft> line_edits(const Draft& draft) {
  std::vector<Draft> drafts;
  for (std::size_t i = 0; i < draft.lines.size(); ++i) {
    const LineWords words = split(draft.lines[i], ' ');
    if (is_setup_line(words)) continue;
    if (i + 1 < draft.lines.size() && draft.lines[i + 1].starts_with(words[0] + " ")) {
      drafts.push_back(without_line(draft, i + 1));
      drafts.back().lines[i] = join(merged(words, split(draft.lines[i + 1], ' ')), " ");
    }
    for (const LineWords& form : simpler_forms(words)) {
      drafts.emplace_back(draft).lines[i] = join(form, " ");
    }
  }
  return drafts;
}

// Without two lines at once; or without one, and with two brokers changing places after it.
std::vector<Draft> double_edits(const Draft& draft) {
  std::vector<Draft> drafts;
  for (std::size_t i = 1; i < draft.lines.size(); ++i) {
    if (is_setup_line(split(draft.lines[i], ' '))) continue;
    const Draft shorter = without_line(draft, i);
    for (const auto& [a, b] : {std::pair{"1", "2"}, {"1", "3"}, {"2", "3"}}) {
      drafts.push_back(substituted(shorter, {{a, b}, {b, a}}, i));
    }
    for (std::size_t j = i; j < shorter.lines.size(); ++j) {
      drafts.push_back(without_line(shorter, j));
    }
  }
  return drafts;
}

// With its records named A, B, C, in the order in which they are sent.
Draft with_plain_labels(Draft draft) {
  std::map<std::string, std::string> names;
  for (const std::string& line : draft.lines) {
    if (!line.starts_with("send ")) continue;
    for (const std::string& word : split(line, ' ')) {
      if (!word.starts_with('m') || !parse_integer(word.substr(1)) || names.size() == 26) continue;
      names.emplace(word, std::string(1, static_cast<char>('A' + names.size())));
    }
  }
  return substituted(std::move(draft), names);
}

struct Shrinker {
  Finding best;
  const Workload& workload;
  std::set<std::pair<std::uint64_t, Texts>> tried;

  Finding run() {
    // The cheap edits that remove most go first. The last is tried only when the rest are stuck.
    while (drop_added_settings() || cut_lines() ||
           (workload.built_in && try_edits(one_partition_edits)) || try_edits(default_seed) ||
           try_edits(line_edits) || try_edits(double_edits)) {
    }
    return replay(with_plain_labels(best.draft)).value_or(best);
  }

  // Nothing unless the draft breaks the same promise, for the same known reason if there is one.
  [[nodiscard]] std::optional<Finding> replay(const Draft& draft) const {
    SearchRun run(workload, draft.seed);
    try {
      for (const std::string& line : draft.lines) run.play(line);
      run.conclude();
      if (!best.recovery.empty()) run.demand_progress();
    } catch (const InputError&) {
      return {};
    }
    const std::optional<Finding>& found = run.finding();
    const Violation& wanted = best.violation;
    if (!found || found->violation.name != wanted.name || found->known != best.known) return {};
    if (found->is_bug && found->violation.evidence.empty() != wanted.evidence.empty()) return {};
    return found;
  }

  bool attempt(const Draft& draft) {
    const bool starts_cluster = !draft.lines.empty() && draft.lines[0].starts_with("brokers");
    if (!starts_cluster || !tried.emplace(draft.seed, draft.lines).second) return false;
    std::optional<Finding> found = replay(draft);
    if (!found || complexity(found->draft) >= complexity(best.draft)) return false;
    best = std::move(*found);
    return true;
  }

  // The `brokers` line stays.
  bool cut_lines() {
    return cut_stretches(best.draft.lines, 1, [this](Texts rest) {
      return attempt({best.draft.seed, std::move(rest)});
    });
  }

  bool drop_added_settings() {
    return std::ranges::any_of(workload.added_settings, [this](const Override& setting) {
      return attempt(substituted(best.draft, {{setting.key + "=" + setting.value, ""}}));
    });
  }

  bool try_edits(std::vector<Draft> (*edits)(const Draft&)) {
    bool improved = false;
    std::vector<Draft> drafts = edits(best.draft);
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      while (i < drafts.size() && attempt(drafts[i])) {
        improved = true;
        drafts = edits(best.draft);
      }
    }
    return improved;
  }
};

}  // namespace

Finding shrink(Finding finding, const Workload& workload) {
  return Shrinker{std::move(finding), workload}.run();
}

}  // namespace minikafka::searching
