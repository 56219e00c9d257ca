#include "scenarios/commands/cli/marking.h"

#include <csignal>
#include <cstring>
#include <thread>

#include "common/native/child_process.h"
#include "common/native/real_disk.h"
#include "scenarios/views/reports/report.h"

namespace minikafka::searching {
namespace {

// What a command has said, without its progress. Of a long story, the beginning has the cause.
void print_output(std::string_view output, TextPage& page) {
  Texts lines = lines_in(output);
  // That a counterexample's expectations hold would read like a pass.
  std::erase_if(lines, [](const std::string& line) {
    return line.ends_with(progress_mark) || line.ends_with(all_held);
  });
  if (lines.size() > 150) {
    lines[100] = fmt::format("[{} lines are left out here]", lines.size() - 140);
    lines.erase(lines.begin() + 101, lines.end() - 40);
  }
  page.gap();
  for (const std::string& line : lines) line.empty() ? page.gap() : page.line(shorten(line, 500));
  page.gap();
}

// (1) Returns the new program.
std::string build_with(const ChosenExercise& exercise, const std::string& answer,
                       const std::string& folder, TextPage& page) {
  const fs::path copy = fs::path(folder) / exercise.replaces;
  fs::create_directories(copy.parent_path());
  write_file(copy, read_text(answer));
  show_progress("Building minikafka with your rule");
  const Ended built = run_within_limits({checkout() / "tools/build-with.sh", folder}, 120);
  show_progress("");
  if (built.status == 0) return folder + "/minikafka";

  const Texts said = split(replace_all(built.output, copy.string(), answer), '\n');
  for (const std::string& line : first_of(said, 40)) page.line(line);
  for (const std::string& line : said) {
    refuse_if(line.ends_with(": not found") || line.ends_with("command not found"),
              "a tool is missing, which ./run.sh would install: " + line);
    refuse_if(line.find("undefined reference") != std::string::npos,
              "it does not compile: a function is missing, or has other parameters than in the "
              "starting file");
    refuse_if(line.find("error: ") != std::string::npos, "it does not compile: " + line);
  }
  const std::string last = said.empty() ? "the compiler says nothing" : said.back();
  throw InputError("it does not compile: " +
                   (built.trouble.empty() ? last : "the compiler " + built.trouble));
}

// A lesson takes less than a second.
std::int64_t seconds_for(const Texts& command) {
  if (command[0] == "run") return 10;
  const auto flag = std::ranges::find(command, "--runs");
  const bool has_runs = command.end() - flag > 1;
  return seconds_for_search(has_runs ? parse_integer(flag[1]).value_or(0) : default_runs);
}

// (2) Why it does not pass this command, or nothing.
std::string try_command(const ChosenExercise& exercise, const std::string& answer,
                        const std::string& program, const std::string& line, TextPage& page) {
  const std::string here = fs::proximate(exercise.folder.empty() ? "." : exercise.folder);
  const Texts own = transformed(split(line, ' '), [&](const std::string& word) {
    return replace_all(replace_all(word, "{here}", here), "{answer}",
                       fs::absolute(answer).string());
  });
  TemporaryFolder folder;
  const std::string found = folder.path() + "/found.scenario";
  Texts command{program};
  add_all(command, own);
  if (own[0] == "explore") command.insert(command.end(), {"--out", found});
  const std::string shown = replace_all(line, "{here}/", "");
  page.line("Trying: " + shown, Style::faint);
  const Ended ended = run_within_limits(command, seconds_for(own));

  const bool is_rule = !exercise.replaces.empty();
  // A rule could call exit(0).
  const bool has_ended = ended.output.find(all_held) != std::string::npos ||
                         ended.output.find(no_counterexample_in) != std::string::npos;
  if (ended.status == 0 && (has_ended || !is_rule)) return "";
  refuse_if(ended.status == 2 && !is_rule, std::string(trim(ended.output)));

  std::string why = '"' + shown + "\" " + (ended.trouble.empty() ? "fails" : ended.trouble);
  Texts again = own;
  if (ended.status == 1 && fs::exists(found)) {  // (3)
    folder.keep();
    again = {"run", found};
    // A claim's title is a question, to which the last line has the answer.
    const Script script = load_script(found);
    why = script.title.ends_with('?')
              ? "the search has found a run with " +
                    in_quotes(replace_all(script.lines.back().text, "expect ", ""))
              : script.title;
    page.gap();
    page.line("The search has found this script. Its `expect` lines state how it ends.");
    print_output(read_text(found), page);
    print_output(run_within_limits({program, "run", found}, 10).output, page);
  } else {
    if (own[0] == "run" && find_lesson(own.at(1)) != nullptr) {
      page.line("This is a lesson. Its captions tell what happens under a right rule.");
    } else if (own[0] == "run") {
      print_output(read_text(own[1]), page);
    }
    print_output(ended.output, page);
  }
  if (!is_rule) return why;
  const std::string replay = exercise.command_for(answer) + " -- " + shell_line(again);
  page.line("To replay it with your rule:  " + replay);
  if (again[0] == "run") page.line("As a page:  " + replay + " --html found.html");
  return why;
}

}  // namespace

fs::path checkout() {
  const fs::path top = fs::path(own_executable()).parent_path().parent_path();
  if (fs::exists(top / "tools/build-with.sh") && fs::exists(top / "build/build.ninja")) return top;
  throw InputError(
      "a rule is compiled into minikafka, so this needs minikafka's source and a compiler. Get "
      "the source, and use its ./run.sh in place of this program");
}

std::string ChosenExercise::command_for(const std::string& answer) const {
  std::string program = "minikafka";
  if (!replaces.empty()) {
    program = checkout() == fs::current_path() ? "./run.sh" : checkout() / "run.sh";
  }
  return shell_line({program, "lab", typed, answer});
}

std::string mark(const ChosenExercise& exercise, const std::string& answer, TextPage& page) {
  const std::string text = read_text(answer);
  if (exercise.commands.empty()) {
    return objection_to(configure(parse_script(text, answer)), exercise,
                        [&](const Search& search) { return search_on_all_cores(search, page); });
  }
  const TemporaryFolder folder;
  const std::string program = exercise.replaces.empty()
                                  ? own_executable()
                                  : build_with(exercise, answer, folder.path(), page);
  for (const std::string& line : exercise.commands) {
    std::string why = try_command(exercise, answer, program, line, page);
    if (!why.empty()) return why;
  }
  return "";
}

int run_with_rule(const ChosenExercise& exercise, const std::string& answer, Texts command) {
  const TemporaryFolder folder;
  TextPage page = standard_output_page();
  command.insert(command.begin(), build_with(exercise, answer, folder.path(), page));
  const int ending = std::system(shell_line(command).c_str());
  return WIFEXITED(ending) ? WEXITSTATUS(ending) : 1;
}

Ended run_within_limits(const Texts& command, std::int64_t seconds) {
  const TemporaryFolder folder;
  const std::string output = folder.path() + "/output";
  // The limits are 2 GiB of memory, and 50 MiB for a file. What it leaves behind goes with
  // `folder`.
  const std::string line = fmt::format(
      "ulimit -S -t {}; ulimit -S -d 2097152; ulimit -S -f 102400; ulimit -c 0; "
      "exec {} </dev/null >{} 2>&1",
      seconds, shell_line(command), shell_word(output));
  ChildProcess child({.command = {"/bin/sh", "-c", line},
                      .environment = {"TMPDIR=" + folder.path(), "MIMALLOC_SHOW_ERRORS=1"},
                      .own_session = true});
  // What only sleeps uses no processor.
  const auto deadline = std::chrono::steady_clock::now() + seconds * 6s;
  while (!child.exit_status() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(5ms);
  }
  Ended ended{child.exit_status().value_or(128 + SIGXCPU)};
  ended.output = read_file(RealDisk(folder.path()), "output").value_or("");
  if (ended.status == 128 + SIGXCPU) {
    ended.trouble = fmt::format("does not end within its {} seconds", seconds);
  } else if (ended.output.find("mimalloc: error: out of memory") != std::string::npos) {
    ended.trouble = "needs more than 2 GiB of memory";
  } else if (ended.status > 128) {
    ended.trouble = fmt::format("crashes ({})", ::strsignal(ended.status - 128));
  }
  return ended;
}

}  // namespace minikafka::searching
