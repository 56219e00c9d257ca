// An application's connection to a database. When the application crashes, this is destroyed, and
// its open transaction with it.
#pragma once

#include "common/runtime/runtime.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

class DatabaseClient {
 public:
  struct Options {
    std::string name;
    Database* database = nullptr;
    bool upsert = false;
  };

  DatabaseClient(Runtime runtime, Options options)
      : runtime_(runtime), options_(std::move(options)) {}

  bool execute(const Statement& statement,
               std::source_location where = std::source_location::current()) {
    const bool done = options_.database->execute(session_, statement);
    runtime_.events.emit(StatementRun{options_.name, statement, done}, where);
    return done;
  }
  // Adds a record to the application's output.
  void save(const DatabaseRow& row, std::source_location where = std::source_location::current()) {
    execute({options_.upsert ? Verb::upsert : Verb::insert, options_.name, row}, where);
  }

  [[nodiscard]] const std::vector<DatabaseRow>& select(const std::string& table) const {
    return options_.database->rows(table);
  }

 private:
  Runtime runtime_;
  Options options_;
  Database::Session session_;
};

}  // namespace minikafka
