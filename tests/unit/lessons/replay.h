// Runs a script as `minikafka run` does, and keeps what it would print.
#pragma once

#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {

struct Replay {
  Run run;
  std::vector<std::string> lines;
  std::string text;

  // However the lines were wrapped and aligned.
  [[nodiscard]] bool says(std::string_view words) const {
    return join(split(join(lines, " "), ' '), " ").find(words) != std::string::npos;
  }
};

inline Replay replay(const Script& script, bool all = false) {
  Replay told;
  TextPage page([&](const std::string& line) { told.lines.push_back(line); }, false);
  Narrator narrator(page, script, all);
  told.run = simulate(script, Story::Detail::everything, &narrator);
  print_report(told.run, page);
  told.text = join(told.lines, "\n");
  return told;
}

inline Replay replay(std::string_view text, bool all = false) {
  return replay(configure(parse_script(text, "test")), all);
}

}  // namespace minikafka
