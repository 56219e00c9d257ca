// playground.h: the engine as the playground's page uses it.
//
//   web/main.js --> a worker --> wasm/exports.cpp --> answer() --> what the commands call too
//
// A request and its answer are JSON, which web/engine.js describes. The page and the engine are
// built together, so neither is a public format.
//
// Invariant: a page's data from here has the same bytes as those that `minikafka run --html`
// writes.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka::playground {

// Told how many runs a search or an explanation has played.
using Progress = std::function<void(std::int64_t runs)>;

// Whatever is wrong with the request or its script is an answer too.
[[nodiscard]] std::string answer(std::string_view request, const Progress& progress);

// A script that a browser can play. Throws ScriptMistake.
[[nodiscard]] Script playable_script(std::string_view text, const std::string& name);

// What an editor underlines.
struct Mark {
  int line = 0;
  std::string message;
  std::string before;  // On its line, up to its word.
  std::string word;    // Empty for the whole line.
  std::string fix;     // The word that was probably meant.
};

// All of a script's mistakes, in the order of its lines.
[[nodiscard]] std::vector<Mark> mistakes_in(std::string_view text);
// The word that a message offers with "did you mean", if it offers one.
[[nodiscard]] std::string meant_in(std::string_view message);

// What may come next in a script, for an editor.
//
// There is no second grammar. Each known word is put at the end of the line, and is suggested if
// the command's own parser has no objection.
struct Suggestion {
  std::string word;  // A setting's name ends in "=".
  std::string detail;
  std::string help;
};

// `text` is a script up to the place where a word begins, or the value of a setting.
[[nodiscard]] std::vector<Suggestion> suggestions_after(std::string_view text);

}  // namespace minikafka::playground
