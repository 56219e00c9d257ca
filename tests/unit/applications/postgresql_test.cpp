// Our database beside PostgreSQL. The comparison runs only under tests/full/postgresql.sh, which
// starts a server, and says in the environment how to reach it.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "common/base/text.h"
#include "common/runtime/random.h"
#include "scenarios/commands/cli/commands.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

using SqlVerb = Statement::Verb;

std::string sql_of(const Statement& statement) {
  const std::string& name = statement.name;
  const std::string value = label_of(statement.row);
  switch (statement.verb) {
    case SqlVerb::begin: return "BEGIN";
    case SqlVerb::insert: return fmt::format(R"(INSERT INTO "{}" VALUES ('{}'))", name, value);
    case SqlVerb::upsert:
      return fmt::format(
          R"(INSERT INTO "{0}" VALUES ('{1}', '{1}') ON CONFLICT (id) DO UPDATE SET value = '{1}')",
          name, value);
    case SqlVerb::remove: return fmt::format(R"(DELETE FROM "{}" WHERE value = '{}')", name, value);
    case SqlVerb::commit: return "COMMIT";
    case SqlVerb::prepare: return fmt::format("PREPARE TRANSACTION '{}'", name);
    case SqlVerb::commit_prepared: return fmt::format("COMMIT PREPARED '{}'", name);
    case SqlVerb::rollback_prepared: break;
  }
  return fmt::format("ROLLBACK PREPARED '{}'", name);
}

// Gives each statement and crash to our database at once, and writes them in a file for psql. There
// each client is a connection of dblink, and a crash ends it. After each step both say whether it
// succeeded, which rows can be seen, and which transactions are prepared.
class BothDatabases {
 public:
  void execute(const std::string& client, const Statement& statement) {
    const bool of_table = statement.verb > SqlVerb::begin && statement.verb < SqlVerb::commit;
    if (of_table && tables_.insert(statement.name).second) {
      sql_ += fmt::format("CREATE TABLE \"{}\" (value text, id text UNIQUE);\n", statement.name);
    }
    if (!sessions_.contains(client)) {
      ask(fmt::format("dblink_connect('{}', :'server')", client), "OK");
    }
    const bool done = ours.execute(sessions_[client], statement);
    ask(fmt::format("dblink_exec('{}', $${}$$, false) <> 'ERROR'", client, sql_of(statement)),
        done ? "t" : "f");
    look();
  }

  void crash(const std::string& client) {
    if (sessions_.erase(client) == 0) return;
    ask(fmt::format("dblink_disconnect('{}')", client), "OK");
    look();
  }

  [[nodiscard]] bool in_transaction(const std::string& client) const {
    return sessions_.contains(client) && sessions_.at(client).has_value();
  }

  void compare() {
    while (!sessions_.empty()) crash(std::string(sessions_.begin()->first));
    for (const auto& [name, writes] : ours.prepared()) {
      sql_ += sql_of({SqlVerb::rollback_prepared, name}) + ";\n";
    }
    for (const std::string& table : tables_) sql_ += fmt::format("DROP TABLE \"{}\";\n", table);
    const std::string folder = std::getenv("PGHOST");
    std::ofstream(folder + "/questions") << sql_;
    REQUIRE(std::system(R"(psql -XqAt -v ON_ERROR_STOP=1 -v server="host=$PGHOST user=$PGUSER" )"
                        R"(-f "$PGHOST/questions" -o "$PGHOST/answers")") == 0);
    std::ifstream answers(folder + "/answers");
    for (const auto& [question, our_answer] : asked_) {
      std::string theirs;
      std::getline(answers, theirs);
      REQUIRE_MESSAGE(theirs == our_answer, question);
    }
  }

  Database ours;

 private:
  void ask(const std::string& question, const std::string& our_answer) {
    sql_ += "SELECT " + question + ";\n";
    asked_.emplace_back(question, our_answer);
  }

  void look() {
    for (const std::string& table : tables_) {
      Labels rows;
      for (const DatabaseRow& row : ours.rows(table)) rows.push_back(label_of(row));
      std::ranges::sort(rows);
      ask(fmt::format(R"(string_agg(value, ' ' ORDER BY value) FROM "{}")", table),
          join(rows, " "));
    }
    Labels names;
    for (const auto& [name, writes] : ours.prepared()) names.push_back(name);
    ask("string_agg(gid, ' ' ORDER BY gid) FROM pg_prepared_xacts", join(names, " "));
  }

  std::map<std::string, Database::Session> sessions_;
  std::set<std::string> tables_;
  std::string sql_;
  std::vector<std::pair<std::string, std::string>> asked_;
};

const bool has_no_postgresql = std::getenv("MINIKAFKA_TEST_POSTGRESQL") == nullptr;

}  // namespace

TEST_CASE("PostgreSQL ends with each lesson's rows" * doctest::skip(has_no_postgresql)) {
  for (const std::string lesson : {"database-sink", "dual-write"}) {
    const Script script = load_script(lesson);
    std::vector<std::string> variants{""};
    for (const action::Variant& variant : script.variants) variants.push_back(variant.name);
    for (const std::string& variant : variants) {
      INFO(lesson, " ", variant);
      const Run run = simulate(configure(script, variant), Story::Detail::decisions);
      BothDatabases both;
      std::set<std::string> databases;
      for (const Entry& entry : run.story) {
        const Event* event = entry.as<Event>();
        if (const auto* given = event != nullptr ? event->as<StatementRun>() : nullptr) {
          both.execute(event->node, given->statement);
          databases.insert(given->database);
        }
        const Line* line = entry.as<Line>();
        if (line != nullptr && line->is_fault()) {
          both.crash(line->as<action::NodeFault>()->nodes.at(0).name);
        }
      }
      both.compare();

      // Those rows are the ones that the verdict has counted.
      REQUIRE_FALSE(databases.empty());
      for (const RecordVerdict& record : run.verdict.records) {
        for (const Arrivals& output : record.outputs) {
          if (!databases.contains(output.place)) continue;
          const DatabaseRow row{record.key, record.label};
          CHECK(std::ranges::count(both.ours.rows(output.place), row) == output.times);
        }
      }
    }
  }
}

// It leaves out what would wait for a lock, and what PostgreSQL refuses inside a transaction.
TEST_CASE("PostgreSQL agrees on random statements" * doctest::skip(has_no_postgresql)) {
  Random random(1);
  BothDatabases both;
  for (int step = 0; step < 2000; ++step) {
    const std::string client = fmt::format("client{}", random.below(3));
    const std::string name = fmt::format("t{}", random.below(4));
    const DatabaseRow row{{}, fmt::format("m{}", random.below(20))};
    const std::vector<Statement> inside{
        {SqlVerb::insert, "plain", row}, {SqlVerb::commit}, {SqlVerb::prepare, name}};
    const std::vector<Statement> outside{{SqlVerb::begin},
                                         {SqlVerb::begin},
                                         {SqlVerb::insert, "plain", row},
                                         {SqlVerb::upsert, "unique", row},
                                         {SqlVerb::remove, "plain", row},
                                         {SqlVerb::commit_prepared, name},
                                         {SqlVerb::rollback_prepared, name}};
    const std::vector<Statement>& choices = both.in_transaction(client) ? inside : outside;
    both.execute(client, choices[random.below(choices.size())]);
    if (random.below(10) == 0) both.crash(client);
  }
  both.compare();
}

}  // namespace minikafka
