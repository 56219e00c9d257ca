// An application's connection to a database. When the application crashes, this is destroyed, and
// its open transaction with it.
#pragma once

#include "common/runtime/runtime.h"
#include "scenarios/engine/apps/application_events.h"

namespace minikafka {

// As a script's line declares it.
struct DeclaredDatabase : Database {
  std::string name;
  bool upsert = false;
};

class DatabaseClient {
 public:
  DatabaseClient(Runtime runtime, DeclaredDatabase& database)
      : runtime_(runtime), database_(database) {}

  bool execute(const Statement& statement,
               std::source_location where = std::source_location::current()) {
    const bool done = database_.execute(session_, statement);
    runtime_.events.emit(StatementRun{database_.name, statement, done}, where);
    return done;
  }
  // Adds a record to the application's output.
  void save(const DatabaseRow& row, std::source_location where = std::source_location::current()) {
    execute({database_.upsert ? Verb::upsert : Verb::insert, database_.name, row}, where);
  }

  [[nodiscard]] const std::vector<DatabaseRow>& select(const std::string& table) const {
    return database_.rows(table);
  }

 private:
  Runtime runtime_;
  DeclaredDatabase& database_;
  Database::Session session_;
};

}  // namespace minikafka
