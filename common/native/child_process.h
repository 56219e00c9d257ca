// child_process.h: every process that minikafka starts.
//
//   a command          a node, or a tool     It has a process group of its own, so that Ctrl-C
//                                            reaches only us, and we decide how it ends.
//   a user's command   with `own_session`    It may start others. A signal reaches all of them.
//   a function         a trial of `check`    It runs in a copy of this process.
//
// Invariant: a child ends when its object goes, and on Linux when this process dies, even by
// kill -9. A command is killed. A function gets SIGTERM, so that it can end its own children.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/native/pipe.h"
#include "common/runtime/network.h"

namespace minikafka {

class ChildProcess {
 public:
  struct Options {
    std::vector<std::string> command;      // The program is looked up on PATH.
    std::vector<std::string> environment;  // NAME=value, added to ours.
    std::string log_file;                  // If set, takes its standard output and error.
    std::optional<Pipe::Kind> output;      // If set, its standard output comes to us.
    bool own_session = false;              // Then it has pipes for its input and its errors too.
    std::function<void()> function;        // In place of a command.
  };

  // Call it on the main thread. A program that cannot be run exits with status 127.
  explicit ChildProcess(Options options);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  void signal(int number);
  // While this is false, each of its writes to a file fails.
  void allow_writes(bool allowed);
  // Nothing while it runs or is paused. A death by signal N gives 128 + N.
  [[nodiscard]] std::optional<int> exit_status();
  int wait();
  // Blocks. Nothing at the end of its output.
  [[nodiscard]] std::optional<std::string> read_line() const;

  std::optional<Pipe> input;
  std::optional<Pipe> output;
  std::optional<Pipe> errors;

 private:
  [[noreturn]] void become_child(int parent);
  void connect_streams() const;
  void look_for_exit(int flags);

  Options options_;
  int pid_ = -1;
  std::optional<int> status_;
};

[[nodiscard]] std::string own_executable();

// A broker keeps a few files open for each partition, and the usual limit is 1,024.
void raise_open_file_limit();

// A free loopback port, kept for a child process that may take seconds to start listening on it.
//
// A socket that is bound but does not listen stops Linux from giving the port to anyone else, and
// still lets the child have it, since both set SO_REUSEADDR.
class ReservedPort {
 public:
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

  [[nodiscard]] const Address& address() const { return address_; }

 private:
  int socket_;
  Address address_;
};

}  // namespace minikafka
