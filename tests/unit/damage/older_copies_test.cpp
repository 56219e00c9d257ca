// Older copies of folders and files are put back. Then every acknowledged record must be served and
// a new one stored, after doing what the refusals say.
#include <set>

#include "tests/unit/damage/kept_cluster.h"

namespace minikafka::client_tests {
namespace {

// "t" is on all brokers, and "alone" only on broker 1. Broker 3 misses the end.
struct ClusterWithPast : KeptCluster {
  struct Moment {
    Folders folders;
    bool in_last_run = false;
  };

  explicit ClusterWithPast(bool killed) {
    moments.push_back({copy_all()});
    create("t");
    create_alone("alone", 1);
    write_both("A");
    moments.push_back({copy_all()});
    stop_all();
    moments.push_back({copy_all()});
    start(nodes);
    write_both("B");
    moments.push_back({copy_all(), true});
    stage->crash("3");
    pass(12s);
    write_both("C");
    moments.push_back({copy_all(), true});
    write_both("D");
    killed ? kill_all() : stop_all();
    last = copy_all();
  }

  void write_both(const std::string& value) {
    write("t", value);
    write("alone", value);
    pass(6s);
  }

  // Each folder and file that was different at that moment.
  std::set<std::string> changed_since(const Moment& moment, const NodeName& node) {
    const Files& old = moment.folders.at(node);
    std::set<std::string> paths{""};
    for (const auto& [file, bytes] : old) paths.insert({file, file.substr(0, file.find('/'))});
    std::erase_if(paths, [&](const std::string& path) {
      return files_under(old, path) == files_under(last.at(node), path);
    });
    return paths;
  }

  void start_with(const Moment& moment, const NodeName& node, const std::string& path,
                  const std::string& order) {
    kill_all();
    for (const auto& [each, files] : last) put_back(each, files);
    put_back(node, moment.folders.at(node), path);
    given_up.clear();
    advice.clear();
    stage->start("controller");
    for (const std::string& together : split(order, ' ')) start(split(together, '+'));
    follow_advice();
  }

  std::vector<Moment> moments;
  Folders last;
};

void check_records(ClusterWithPast& it, bool checks_replicated, bool checks_alone) {
  CAPTURE(it.advice);
  it.write("t", "E");
  it.write("alone", "E");
  const std::string replicated = it.read("t");
  const std::string alone = it.read("alone");
  CHECK(replicated.ends_with("E"));
  CHECK(alone.ends_with("E"));
  if (checks_replicated) CHECK(replicated == "A B C D E");
  if (checks_alone && !contains(it.given_up, "alone")) CHECK(alone == "A B C D E");
}

TEST_CASE("any folder or file from any earlier moment, with the brokers starting in any order") {
  for (const bool killed : {false, true}) {
    ClusterWithPast it(killed);
    for (std::size_t when = 0; when < it.moments.size(); ++when) {
      for (const NodeName& node : it.nodes) {
        for (const std::string& path : it.changed_since(it.moments[when], node)) {
          for (const std::string order : {"1+2+3", "1 2 3", "2 3 1", "3 1 2"}) {
            // One file gives nothing new in another order.
            if (order != "1+2+3" && it.moments[when].folders.at(node).contains(path)) continue;
            INFO("killed: ", killed, ", moment ", when, ", ", node, "/", path, ", order ", order);
            it.start_with(it.moments[when], node, path, order);
            // The one case that looks like a crash. Only a replica that is up can tell them apart.
            const bool like_a_crash =
                killed && it.moments[when].in_last_run && path.empty() && node != "controller";
            const bool comes_first = (order.find('1') < order.find('2')) == (node == "1");
            check_records(it, !like_a_crash || !comes_first || order == "1+2+3",
                          !like_a_crash || node != "1");
            if (node != "1") CHECK(it.given_up.empty());
          }
        }
      }
    }
  }
}

struct OlderController : KeptCluster {
  OlderController() {
    create("t", 1, {{"min.insync.replicas", "1"}});
    create_alone("alone", 3);
    write("alone", "a");
    write("t", "A B");
    old = copy("controller");
    stage->crash("3");
    pass(12s);
    write("t", "C D");
  }

  Files old;
};

TEST_CASE_FIXTURE(OlderController, "brokers that stay up stop an older controller, and go on") {
  stage->crash("controller");
  put_back("controller", old);
  start({"controller"});
  CHECK(stage->failure("controller").find("an older copy") != std::string::npos);
  write("t", "E");
  start({"3"});
  follow_advice();
  write("t", "F");
  CHECK(read("t") == "A B C D E F");
}

TEST_CASE_FIXTURE(OlderController, "an older log is noticed after it has grown past the newer") {
  stop_all();
  const Files newest = copy("controller");
  put_back("controller", old);
  start({"controller", "3"});
  write("t", "X");
  write("alone", "b");
  for (int i = 0; i < 10; ++i) create_alone("more" + std::to_string(i), 3);
  const std::string log = metadata_log_folder + "/00000000000000000000.log";
  REQUIRE(copy("controller").at(log).size() > newest.at(log).size());

  start({"1", "2"});
  CHECK(is_down("controller"));
  follow_advice();
  CHECK(advice.find("move these folders away: metadata more0-0") != std::string::npos);
  write("t", "E");
  write("alone", "c");
  CHECK(read("t") == "A B C D E");
  CHECK(read("alone") == "a b c");
  CHECK(files_under(copy("3"), "t-0/00000000000000000000.log") ==
        files_under(copy("1"), "t-0/00000000000000000000.log"));
}

TEST_CASE_FIXTURE(KeptCluster, "a producer id that is in a log is not given out again") {
  create("t");
  const Files old = copy("controller");
  write("t", "A");
  stop_all();
  put_back("controller", old);
  for (const NodeName& node : nodes) disk(node).remove(metadata_copy_folder);
  start(nodes);
  write("t", "B");
  CHECK(read("t") == "A B");
}

TEST_CASE_FIXTURE(KeptCluster, "a log of an earlier topic of the same name is an older copy") {
  create_alone("alone", 1);
  write("alone", "A B C");
  const Files old = copy("1");
  REQUIRE(await<AdminResult>([&](auto done) { admin->delete_topic("alone", done); }).error ==
          ErrorCode::none);
  create_alone("alone", 1);
  write("alone", "D");
  stop("1");
  put_back("1", old, "alone-0");
  start({"1"});
  CHECK(stage->failure("1").find("an older or shorter log of alone-0") != std::string::npos);
}

TEST_CASE_FIXTURE(KeptCluster, "a loss of power keeps the watermark, and is no older copy") {
  create_alone("alone", 1);
  write("alone", "A");
  pass(6s);
  stage->crash("1");
  stage->lose_power("1");
  CHECK(copy("1").at("replication-offset-checkpoint") == "0\n1\nalone 0 1\n");
  start({"1"});
  write("alone", "B");
  CHECK(read("alone") == "B");
}

}  // namespace
}  // namespace minikafka::client_tests
