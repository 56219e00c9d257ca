// An AdminCore with a thread around it. Its calls wait, and throw KafkaError.
// It is the inside of Admin. The commands also use it, for details that Admin leaves out.
#pragma once

#include "client/admin/admin_core.h"
#include "client/library/io_thread.h"

namespace minikafka {

struct AdminShell {
  explicit AdminShell(const Properties& properties)
      : core(thread.runtime(), Settings(Scope::admin, properties)) {
    thread.start();
  }
  ~AdminShell() { thread.stop(); }

  void change(const std::string& action, auto call, const auto&... arguments) {
    const auto [error, message] =
        thread.await<AdminResult>([&](auto done) { (core.*call)(arguments..., done); });
    if (error == ErrorCode::none) return;
    throw KafkaError(error, "cannot " + action + (message.empty() ? "" : ": " + message));
  }

  template <class Value>
  Value query(const std::string& action, auto call, const auto&... arguments) {
    auto result = thread.await<Result<Value>>([&](auto done) { (core.*call)(arguments..., done); });
    if (!result) throw KafkaError(result.error(), "cannot " + action);
    return std::move(*result);
  }

  GroupDescription describe_group(const std::string& group) {
    return query<GroupDescription>("describe group " + group, &AdminCore::describe_group, group);
  }

  Obstacles obstacles() {
    const IoThread::Lock lock = thread.lock();
    return core.obstacles();
  }

  IoThread thread;
  AdminCore core;
};

}  // namespace minikafka
