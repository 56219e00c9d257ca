// database.h: a small database, with PostgreSQL's transactions.
//
//   BEGIN --> open --+-- COMMIT --> rows that all can see
//                    +-- its session ends --> gone
//                    +-- PREPARE TRANSACTION --> prepared --+-- COMMIT PREPARED --> those rows
//                                                           +-- ROLLBACK PREPARED --> gone
//
// An open transaction belongs to its session, and a crash of the client undoes it. A prepared one
// belongs to its name: it waits, with no time limit, until any session commits it or rolls it back.
//
// Invariant:     nobody sees a transaction's rows before its commit, and then all of them.
// In PostgreSQL: `tests/full.sh postgresql` gives both the same statements, and compares the rows.
// Left out:      locks. PostgreSQL makes a write wait for another transaction that has its row.
// Lessons:       dual-write, database-sink.
#pragma once

#include <map>

#include "common/base/lists.h"
#include "common/records/summary.h"

namespace minikafka {

struct DatabaseRow {
  std::optional<std::string> key;
  std::optional<std::string> value;

  bool operator==(const DatabaseRow&) const = default;
};

[[nodiscard]] inline std::vector<Bytes> labels_of(const std::vector<DatabaseRow>& rows) {
  return transformed(rows, [](const DatabaseRow& row) { return label_of(row); });
}

struct Statement {
  enum class Verb : std::uint8_t {
    begin,
    insert,
    upsert,  // INSERT ... ON CONFLICT DO UPDATE: the same row again adds nothing.
    remove,
    commit,
    prepare,
    commit_prepared,
    rollback_prepared
  };

  Verb verb = Verb::begin;
  std::string name;  // Of a table, or of a prepared transaction.
  DatabaseRow row;
};

using Verb = Statement::Verb;

class Database {
 public:
  using Transaction = std::vector<Statement>;  // Its writes.
  using Session = std::optional<Transaction>;  // All that a connection has: its open transaction.

  // False if the name of a prepared transaction is in use already, or is not there to end.
  bool execute(Session& session, const Statement& statement) {
    using enum Statement::Verb;
    switch (statement.verb) {
      case begin:
        if (!session) session.emplace();
        return true;
      case commit: apply(take(session)); return true;
      case prepare: return prepared_.try_emplace(statement.name, take(session)).second;
      case commit_prepared:
      case rollback_prepared: {
        const auto ended = prepared_.extract(statement.name);
        if (ended && statement.verb == commit_prepared) apply(ended.mapped());
        return !ended.empty();
      }
      default: session ? session->push_back(statement) : apply({statement}); return true;
    }
  }

  // What is committed, in the order of the commits.
  [[nodiscard]] const std::vector<DatabaseRow>& rows(const std::string& table) const {
    static const std::vector<DatabaseRow> none;
    return tables_.contains(table) ? tables_.at(table) : none;
  }
  [[nodiscard]] const std::map<std::string, Transaction>& prepared() const { return prepared_; }

 private:
  static Transaction take(Session& session) {
    return std::exchange(session, std::nullopt).value_or(Transaction());
  }

  void apply(const Transaction& writes) {
    for (const auto& [verb, name, row] : writes) {
      std::vector<DatabaseRow>& table = tables_[name];
      if (verb == Verb::remove) {
        std::erase(table, row);
      } else if (verb == Verb::insert || std::ranges::count(table, row) == 0) {
        table.push_back(row);
      }
    }
  }

  std::map<std::string, std::vector<DatabaseRow>> tables_;
  std::map<std::string, Transaction> prepared_;
};

// An application's output is in the table that has the database's name. This one holds the records
// that are still to be sent to a topic. No database has a space in its name.
[[nodiscard]] inline std::string outbox_table(const std::string& topic) {
  return "outbox for " + topic;
}

}  // namespace minikafka
