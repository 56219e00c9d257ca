// A program run as a child. It is killed when this object goes, and on Linux when this process
// dies, even by kill -9.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/runtime/network.h"

namespace minikafka {

class ChildProcess {
 public:
  struct Options {
    std::vector<std::string> command;      // The program is looked up on PATH.
    std::vector<std::string> environment;  // NAME=value, added to ours.
    std::string log_file;                  // If set, takes its standard output and error.
    bool pipe_output = false;              // If set, its standard output goes to read_line().
  };

  // Call it on the main thread. A program that cannot be run exits with status 127.
  explicit ChildProcess(const Options& options);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  void signal(int number);
  // Nothing while it runs or is paused. A death by signal N gives 128 + N.
  [[nodiscard]] std::optional<int> exit_status();
  int wait();
  // Blocks. Nothing at the end of its output.
  [[nodiscard]] std::optional<std::string> read_line() const;

 private:
  void reap(int flags);

  int pid_ = -1;
  int output_ = -1;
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
