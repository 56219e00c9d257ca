#include "scenarios/commands/live/prompt.h"

#include <fmt/format.h>
#include <histedit.h>
#include <poll.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>
#include <exception>

#include "common/base/text.h"

namespace minikafka {
namespace {

std::optional<char> next_byte(const Prompt::Idle& idle) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  while (::poll(&input, 1, 0) <= 0) {
    if (!idle()) return std::nullopt;
  }
  char byte = 0;
  return ::read(STDIN_FILENO, &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

}  // namespace

// libedit, with our own way to wait for a key. Its callbacks are C, so no exception may cross them.
struct Prompt::LineEditor {
  explicit LineEditor(Completer words) : completer(std::move(words)) {
    HistEvent event;
    ::history(past, &event, H_SETSIZE, 1000);
    ::history(past, &event, H_SETUNIQUE, 1);
    el_set(line, EL_CLIENTDATA, this);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_HIST, ::history, past);
    el_set(line, EL_PROMPT, +[](EditLine*) { return "minikafka> "; });
    el_set(line, EL_GETCFN, +[](EditLine* of, wchar_t* key) { return owner(of).next_key(*key); });
    el_set(line, EL_ADDFN, "complete", "", +[](EditLine* of, int) { return owner(of).complete(); });
    el_set(line, EL_BIND, "^I", "complete", nullptr);
  }
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor() {
    el_end(line);
    history_end(past);
  }

  static LineEditor& owner(EditLine* line) {
    LineEditor* editor = nullptr;
    el_get(line, EL_CLIENTDATA, &editor);
    return *editor;
  }

  int next_key(wchar_t& key) try {
    std::mbstate_t state{};
    while (const std::optional<char> byte = next_byte(*idle)) {
      if (std::mbrtowc(&key, &*byte, 1, &state) <= 1) return 1;
    }
    return 0;
  } catch (...) {
    failure = std::current_exception();
    return 0;
  }

  unsigned char complete() {
    const LineInfo* info = el_line(line);
    const std::string typed(info->buffer, info->cursor);
    const std::size_t start = typed.find_last_of(' ') + 1;
    Texts matches = completer(std::string_view(typed).substr(0, start));
    std::erase_if(matches,
                  [&](const auto& word) { return !word.starts_with(typed.substr(start)); });
    if (matches.empty()) return CC_ERROR;

    std::ranges::sort(matches);
    std::string shared(matches[0].begin(), std::ranges::mismatch(matches[0], matches.back()).in1);
    if (matches[0] == matches.back()) shared += ' ';
    if (start + shared.size() > typed.size()) {
      el_insertstr(line, shared.substr(typed.size() - start).c_str());
      return CC_REFRESH;
    }
    fmt::print("\n{}\n", join(wrap(printable(join(matches, " ")), 80), "\n"));
    return CC_REDISPLAY;
  }

  Completer completer;
  EditLine* line = el_init("minikafka", stdin, stdout, stderr);
  History* past = history_init();
  const Idle* idle = nullptr;  // Set while a line is being typed.
  std::exception_ptr failure;
};

Prompt::Prompt(Completer completer) {
  if (::isatty(STDOUT_FILENO) == 0 || ::tcgetpgrp(STDIN_FILENO) != ::getpgrp()) return;
  std::setlocale(LC_CTYPE, "");
  editor_ = std::make_unique<LineEditor>(std::move(completer));
}

Prompt::~Prompt() = default;

std::optional<std::string> Prompt::read(const Idle& idle) {
  if (!editor_) {
    // A job in the background that reads its terminal is stopped.
    if (::isatty(STDIN_FILENO) != 0 && ::tcgetpgrp(STDIN_FILENO) != ::getpgrp()) {
      return std::nullopt;
    }
    std::string line;
    while (const std::optional<char> byte = next_byte(idle)) {
      if (*byte == '\n') return line;
      line += *byte;
    }
    return line.empty() ? std::nullopt : std::optional(line);
  }

  editor_->idle = &idle;
  int size = 0;
  const char* line = el_gets(editor_->line, &size);
  editor_->idle = nullptr;
  if (editor_->failure) std::rethrow_exception(editor_->failure);
  if (line == nullptr || !std::string_view(line).ends_with('\n')) {
    fmt::print("\n");
    return std::nullopt;
  }
  const std::string text(trim(line));
  HistEvent event;
  if (!text.empty()) ::history(editor_->past, &event, H_ENTER, text.c_str());
  return text;
}

void Prompt::show(const std::string& line) {
  const bool typing = editor_ && editor_->idle != nullptr;
  fmt::print("{}{}\n", typing ? "\r\x1b[K" : "", line);
  std::fflush(stdout);
  if (typing) el_set(editor_->line, EL_REFRESH);
}

}  // namespace minikafka
