// script.h: a scenario as data.
//
//   text --> Words --> Parser --> a command's function --> configure() --> Runner
//            splits    reads      makes the Action, and    applies --set
//            a line    its nouns  notes what it declares   and a variant
//
// A ScriptReader (in words/) takes each line through the first three steps. Every line is read
// before the first one runs, so a mistake never ends a run halfway.
#pragma once

#include <any>
#include <variant>

#include "common/settings/settings.h"
#include "scenarios/engine/faults/faults.h"
#include "scenarios/engine/script/words.h"
#include "scenarios/engine/verdict/anomalies.h"
#include "scenarios/engine/verdict/enum_words.h"

namespace minikafka {

// How large a script may be. docs/scenario-language.md lists these.
namespace script_limits {

constexpr std::int64_t file_bytes = std::int64_t{4} << 20;
constexpr std::int64_t brokers = 32;
constexpr std::int64_t partitions = 500;  // Of all topics together.
constexpr std::int64_t clients = 100;
constexpr std::int64_t variants = 100;
constexpr std::int64_t records = 500'000;
constexpr std::int64_t labels = 4 * records;  // Sent, or named in conditions.
constexpr std::int64_t label_bytes = 1000;
constexpr std::int64_t resends = 10;
constexpr std::int64_t padded_bytes = std::int64_t{200} << 20;  // All records with a `size`.
constexpr Duration time = 6h;  // All waits and paced sends together.

}  // namespace script_limits

using Labels = Texts;

// A node as a script names it. A role is looked up when its line runs.
struct NodeRef {
  NodeName name;  // Empty for a role, and where a fault names no node.
  std::optional<TopicPartition> leader_of;
  NodeName coordinator_of;  // A client.
};

// What a script's client is. All but the first two are applications. A database does not run by
// itself: it is a place to which others write.
BOOST_DEFINE_FIXED_ENUM_CLASS(Role, std::uint8_t, producer, consumer, processor, job, service,
                              database, program)
// A script has at most one program, which is the user's own.
inline const NodeName program_name = "program";

// The places in an application's code at which a script can crash or pause it.
BOOST_DEFINE_FIXED_ENUM_CLASS(Point, std::uint8_t, read, halfway, pre_committed, checkpointed,
                              charged, saved, sent, committing, committed, ahead)

// What a question asks for.
BOOST_DEFINE_FIXED_ENUM_CLASS(About, std::uint8_t, fate, error, offset, log, read, leader, isr, elr,
                              requests, held, high_watermark, last_stable_offset, output, committed,
                              lag, assigned, rebalances)

// What the answer to a question is made of.
enum class Gives : std::uint8_t {
  fate,
  yes_or_no,
  error,
  labels,
  broker,
  brokers,
  partitions,
  number,
  number_or_none
};

// Something that can be observed. `ask` shows its answer, and a condition compares it.
struct Question {
  About about = About::fate;
  std::string name;  // A label, a client, or the topic or service that has an output.
  TopicPartition partition;
  BrokerId replica;  // None for the leader.
  NodeRef sender;
  std::optional<std::int16_t> api_key;

  struct Type {
    About about;
    Gives values;
    std::string subject;  // A format, which may name the members.
  };
  [[nodiscard]] const Type& type() const;
  [[nodiscard]] bool is_list() const { return type().values == Gives::labels; }
};

enum class Relation : std::uint8_t { is, is_not, has };

// As in `leader orders is 2`.
struct AnswerIs {
  Question question;
  Relation relation = Relation::is;
  Texts values;  // "none" is no values. Sets of brokers are sorted by number.
};

// As in `lost B`.
struct RecordsAre {
  std::string state;  // What its producer was told, a fate, or an anomaly's word.
  Labels labels;      // With none, it says that no record is so.
  std::string place;  // Empty for any. A topic or, for what readers do, an output or a reader.

  [[nodiscard]] bool is_about_readers() const {
    return anomaly_named(state) != nullptr && anomaly_named(state)->evidence == Evidence::readers;
  }
};

using Condition = std::variant<AnswerIs, RecordsAre>;

// A setting that replaces the script's own: everywhere it applies, or for one client or topic.
struct Override {
  std::string who;
  std::string key;
  std::string value;

  // As a command line has them: "p:acks" and "p:acks=1".
  [[nodiscard]] std::string target() const { return who.empty() ? key : who + ":" + key; }
  [[nodiscard]] std::string text() const { return target() + "=" + value; }
};

using Overrides = std::vector<Override>;

// What a script can do to a node.
enum class NodeAction : std::uint8_t {
  crash,
  power_off,
  sync,
  stop,
  start,
  pause,
  resume,
  isolate,
  wipe,
  fill
};

// What others need to know of some lines, besides running them.
namespace action {

struct Variant {
  std::string name;
  Overrides overrides;
};

// The words of the glossary that the script is the first to use.
struct Terms {
  Texts names;
};
// The script is for those who have not yet met acks, the ISR or the controller.
struct Basics {};

struct Launch {
  int brokers = 0;
  KeyValues settings;

  [[nodiscard]] int default_partitions() const {
    return static_cast<int>(Settings(Scope::broker, settings).integer("num.partitions"));
  }
};
struct CreateTopic {
  std::string name;
  std::optional<int> partitions;  // By default, the brokers' num.partitions.
  BrokerIds replicas;             // If empty, the runner places them.
  std::optional<int> replication_factor;
  KeyValues settings;
};
struct AddPartitions {
  std::string topic;
  int total = 0;
};
struct AddClient {
  Role role = Role::producer;
  NodeName name;
  // A consumer has an input topic. A processor or a job also has an output topic or a database.
  std::string input;
  std::string output;
  NodeName service;    // The one that a processor charges, if any.
  KeyValues settings;  // An application has its own options, its producer's and its consumer's.
  NodeName database;

  [[nodiscard]] bool is_application() const { return role > Role::consumer; }
  [[nodiscard]] Scope scope() const {
    return role == Role::producer ? Scope::producer : Scope::consumer;
  }
};
struct AddProgram {
  Role role = Role::producer;  // Or a consumer, or a processor.
  Texts topics;                // Those that a producer writes, or that the others read.
  std::string output;          // A processor's.
};

struct Send {
  NodeName producer;
  std::string topic;
  Labels labels;
  std::optional<std::string> key;
  std::optional<std::int32_t> partition;
  Duration every{};
  std::size_t keys = 0;    // With any, the records get the keys k0, k1 and so on, in turn.
  bool tombstone = false;  // Its one record has no value.
  int resends = 0;         // How often a record's callback sends it again after a failure.
  std::optional<Timestamp> timestamp;
  bool from_now = false;  // The timestamp counts from the moment of the send, and not from 1970.
  std::int64_t size = 0;  // A header pads each record to this many bytes.
};
struct Close {
  NodeName producer;
};
struct Wait {
  Duration duration{};
};

struct Say {
  std::string text;
};
struct Note {
  std::string variant;  // Empty for the script as written.
  std::string text;
};
struct Plot {
  enum class Of : std::uint8_t { latency, throughput } of;
  std::string topic;
};
struct Ask {
  std::string text;
  Question question;
};
struct Expect {
  std::string variant;
  Condition condition;
};

struct NodeFault {
  NodeAction kind = NodeAction::crash;
  std::vector<NodeRef> nodes;

  [[nodiscard]] NodeState state_after(NodeState before) const;
};
// A crash or a pause that waits for its moment. The story has it as a NodeFault.
struct FaultAtPoint {
  NodeAction kind = NodeAction::crash;
  NodeName application;
  Point point = Point::read;
  std::string label;  // Empty for any record.
  Duration within{};
};
struct Cut {
  std::vector<NodeRef> these;
  std::vector<NodeRef> those;
};
struct Arm {
  MessageFault fault;  // The runner fills in its two ends and its text.
  NodeRef from;
  NodeRef to;
};

}  // namespace action

struct RunContext;

// What a line does. There is no way to make one without saying that.
struct Action {
  template <std::invocable<RunContext&> Perform>
  Action(Perform act) : perform([act](RunContext& run, const std::any&) { act(run); }) {}
  // With one of the structs above. configure() may change it before the line runs.
  template <class Facts>
  Action(Facts given, void (*act)(RunContext&, const Facts&))
      : facts(std::move(given)), perform([act](RunContext& run, const std::any& now) {
          act(run, std::any_cast<const Facts&>(now));
        }) {}

  std::any facts;
  std::function<void(RunContext&, const std::any&)> perform;
};

// For a line whose facts are all that it has.
template <class Facts>
void only_state(RunContext& /*run*/, const Facts& /*facts*/) {}

// What a line is for. The table of commands says it of each word.
enum class Purpose : std::uint8_t {
  heading,      // It is about the script itself.
  setup,        // It adds something that later lines can name.
  work,         // It is what a client or an operator does.
  waiting,      // It only lets time pass.
  caption,      // It speaks to the class.
  expectation,  // It only looks.
  fault,        // It breaks something.
  repair,       // It ends a fault, or makes one harmless.
};

// Where a line can run. Each is narrower than the one before.
enum class Reach : std::uint8_t {
  at_once,    // Also on a live cluster, even while another line waits there.
  in_turn,    // Also on a live cluster, but after the lines before it.
  files,      // Only in a file.
  simulator,  // Only in a file that the simulator runs.
};

struct Line {
  int number = 0;
  std::string text;  // Without its comment, and with single spaces between words.
  Action action;
  Purpose purpose = Purpose::work;
  Reach reach = Reach::in_turn;
  std::vector<Word> words;
  std::string who;  // In a story: who does what. Both are empty if events say it.
  std::string does;

  template <class What>
  [[nodiscard]] const What* as() const {
    return std::any_cast<What>(&action.facts);
  }
  [[nodiscard]] std::string word() const { return lower_case(words.at(0).text); }
  [[nodiscard]] bool is_setup() const { return purpose == Purpose::setup; }
  [[nodiscard]] bool is_fault() const { return purpose == Purpose::fault; }
  // Whether it loses what was not synced to disk, which Kafka does not promise to survive.
  [[nodiscard]] bool loses_power() const {
    return as<action::NodeFault>() != nullptr &&
           as<action::NodeFault>()->kind == NodeAction::power_off;
  }
};

struct Script {
  std::string name;  // A lesson's, or a file's path.
  std::string title;
  std::uint64_t seed = 1;
  std::vector<action::Variant> variants;
  std::vector<Line> lines;

  // What configure() has done to it.
  std::string variant;
  Overrides overrides;
  int skipped_expectations = 0;
};

// The actions of one type among these lines, in their order.
template <class What>
[[nodiscard]] std::vector<const What*> actions_in(const std::vector<Line>& lines) {
  std::vector<const What*> found;
  for (const Line& line : lines) {
    if (const What* action = line.as<What>()) found.push_back(action);
  }
  return found;
}

// The action that declares this client or topic. One without a name if the script has none.
template <class Declaration = action::AddClient>
[[nodiscard]] Declaration declaration_of(const std::string& name, const Script& script) {
  const auto all = actions_in<Declaration>(script.lines);
  const auto* found = find_by(all, &Declaration::name, name);
  return found != nullptr ? **found : Declaration{};
}

// Null if it has none.
[[nodiscard]] inline const action::AddProgram* program_in(const Script& script) {
  const auto programs = actions_in<action::AddProgram>(script.lines);
  return programs.empty() ? nullptr : programs.front();
}

[[nodiscard]] inline std::set<std::string, std::less<>> labels_sent(const Script& script) {
  const Labels all = flattened(actions_in<action::Send>(script.lines), &action::Send::labels);
  return {all.begin(), all.end()};
}

// The topic itself, and all the topics, databases and services that applications take its records
// to.
[[nodiscard]] std::set<std::string> places_fed_by(
    const std::string& topic, const std::vector<const action::AddClient*>& clients);

// A `send` of more records than this is load: only its totals and its errors are told.
constexpr std::size_t most_records_told = 12;

// How long `wait until`, `settle` and the set-up lines go on before they give up.
constexpr Duration line_timeout = 5min;

}  // namespace minikafka
