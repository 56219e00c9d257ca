// One line of a script, split into words, and read from left to right. Mistakes throw InputError.
#pragma once

#include "common/base/lists.h"
#include "common/base/names.h"

namespace minikafka {

// The line is right as far as it goes.
struct UnfinishedLine : InputError {
  using InputError::InputError;
};

struct Word {
  // What it turned out to name, for whoever gives a script other names.
  enum class Noun : std::uint8_t { other, topic, label };

  std::string text;
  bool quoted = false;  // It began with a quote, so it is no keyword, list, range or setting.
  Noun noun = Noun::other;

  [[nodiscard]] bool is_setting() const { return !quoted && contains(text, '='); }
};

// As a script writes them.
[[nodiscard]] std::string text_of(const std::vector<Word>& words);

[[nodiscard]] std::int64_t to_number(std::string_view what, std::string_view text,
                                     std::int64_t least, std::int64_t most);
[[nodiscard]] Duration to_duration(std::string_view text, Duration most);

class Words {
 public:
  explicit Words(std::string_view line);

  [[nodiscard]] bool done() const { return next_ == words_.size(); }
  [[nodiscard]] const std::vector<Word>& all() const { return words_; }

  // Keywords ignore case.
  [[nodiscard]] bool at(std::string_view keyword) const {
    return !done() && !words_[next_].quoted && lower_case(words_[next_].text) == keyword;
  }
  [[nodiscard]] bool at_setting() const { return !done() && words_[next_].is_setting(); }
  [[nodiscard]] bool at_number() const;
  [[nodiscard]] bool at_digit() const {
    return !done() && words_[next_].text.find_first_of("0123456789-.") == 0;
  }
  bool skip(std::string_view keyword);
  // Takes one of the keywords, and returns its index. `what` names them in a refusal.
  std::size_t choose(std::string_view what, const Texts& keywords);
  void require(const std::string& keyword) { choose('"' + keyword + '"', {keyword}); }
  // Refuses any word that is left. It may be a misspelling of a keyword that skip() looked for.
  void finish() const;

  Word take(std::string_view what, Word::Noun noun = Word::Noun::other);
  std::string caption();
  std::int64_t take_number(std::string_view what, std::int64_t least, std::int64_t most) {
    return to_number(what, take(what).text, least, most);
  }

 private:
  std::vector<Word> words_;
  std::size_t next_ = 0;
  Texts sought_;  // The keywords that could have stood at this position.
};

}  // namespace minikafka
