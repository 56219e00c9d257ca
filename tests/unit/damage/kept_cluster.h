// A simulated cluster whose folders can be copied and put back, and a person who does what the
// refusals say.
#pragma once

#include "broker/log/metadata_folders.h"
#include "common/base/text.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {

using Files = std::map<std::string, Bytes>;  // By their path in a node's folder.
using Folders = std::map<NodeName, Files>;

// Whether the file is that path, or is in it. A node's whole folder is "".
inline bool is_under(const std::string& file, const std::string& path) {
  return path.empty() || file == path || file.starts_with(path + "/");
}

inline Files files_under(Files files, const std::string& path) {
  std::erase_if(files, [&](const auto& file) { return !is_under(file.first, path); });
  return files;
}

struct KeptCluster : World {
  using World::World;

  static inline const std::vector<NodeName> nodes{"controller", "1", "2", "3"};

  void create_alone(const std::string& topic, int broker) {
    CreateTopicsRequest::Topic request{topic, -1, -1};
    request.assignments.push_back({0, {BrokerId(broker)}});
    REQUIRE(await<AdminResult>([&](auto done) { admin->create_topic(request, done); }).error ==
            ErrorCode::none);
    pass(1s);
  }

  [[nodiscard]] bool is_down(const NodeName& node) { return stage->state(node) == NodeState::down; }
  void stop(const NodeName& node) {
    stage->stop(node);
    until([&] { return is_down(node); });
  }
  void stop_all() {
    for (const char* node : {"1", "2", "3", "controller"}) stop(node);
  }
  void kill_all() {
    for (const NodeName& node : nodes) stage->crash(node);
    pass(1s);
  }
  // Together, and then waits for longer than an old session lasts.
  void start(const std::vector<NodeName>& some) {
    for (const NodeName& node : some) stage->start(node);
    pass(12s);
  }

  Disk& disk(const NodeName& node) { return const_cast<Disk&>(stage->disk(node)); }
  Files copy(const NodeName& node) {
    Files files;
    for (const std::string& name : disk(node).list("")) {
      if (const auto bytes = read_file(disk(node), name)) files[name] = *bytes;
      for (const std::string& inner : disk(node).list(name)) {
        const std::string path = fmt::format("{}/{}", name, inner);
        files[path] = read_file(disk(node), path).value_or("");
      }
    }
    return files;
  }
  Folders copy_all() {
    Folders folders;
    for (const NodeName& node : nodes) folders[node] = copy(node);
    return folders;
  }
  void put_back(const NodeName& node, const Files& files, const std::string& path = "") {
    for (const auto& [file, bytes] : files_under(copy(node), path)) disk(node).remove(file);
    for (const auto& [file, bytes] : files_under(files, path)) {
      replace_file(disk(node), file, bytes, Durability::synced);
    }
  }

  // Repairs and starts each node that has refused to go on, until none has.
  void follow_advice() {
    for (int repairs = 0;; ++repairs) {
      const auto down = std::ranges::find_if(nodes, [&](const auto& n) { return is_down(n); });
      if (down == nodes.end()) return;
      const std::string why = stage->failure(*down);
      CAPTURE(why);
      REQUIRE(repairs < 10);
      advice += why + "\n";
      repair(*down, why);
      start({*down});
    }
  }

  std::string advice;                 // All that it has been told.
  std::vector<std::string> given_up;  // The topics whose loss it had to accept.

 private:
  // The text between two phrases, or empty.
  static std::string between(const std::string& text, const std::string& from,
                             const std::string& to) {
    const std::size_t found = text.find(from);
    if (found == std::string::npos) return "";
    const std::size_t start = found + from.size();
    return text.substr(start, text.find(to, start) - start);
  }

  void repair(const NodeName& node, const std::string& why) {
    const std::string holder = between(why, "the folder \"metadata\" of ", "\n");
    const std::string folders =
        between(why, "Move ", " away") + between(why, "folders away: ", "\n");
    if (!folders.empty()) {
      for (const std::string& folder : split(folders, ' ')) disk(node).remove(folder);
    } else if (!holder.empty()) {
      replace_controllers_log(holder.starts_with("broker ") ? holder.substr(7) : largest_copy());
    } else if (why.ends_with("unclean.leader.election.enable=true")) {
      accept_loss(between(why, "has lost ", "-0") + between(why, "log of ", "-0"));
    } else {
      const bool only_start_again = why.find("Start the broker again") != std::string::npos ||
                                    why.find("cannot register") != std::string::npos;
      REQUIRE(only_start_again);
    }
  }

  NodeName largest_copy() {
    return std::ranges::max(std::vector<NodeName>{"1", "2", "3"}, {}, [&](const NodeName& broker) {
      return copy(broker)[metadata_copy_folder + "/00000000000000000000.log"].size();
    });
  }

  void replace_controllers_log(const NodeName& broker) {
    Files files;
    for (const auto& [file, bytes] : files_under(copy(broker), metadata_copy_folder)) {
      files[metadata_log_folder + file.substr(metadata_copy_folder.size())] = bytes;
    }
    put_back("controller", files, metadata_log_folder);
  }

  // A simulated controller cannot be given a setting for one start. The topic can be.
  void accept_loss(const std::string& topic) {
    given_up.push_back(topic);
    REQUIRE(await<AdminResult>([&](auto done) {
              admin->alter_configs(topic, {{"unclean.leader.election.enable", "true"}}, done);
            }).error == ErrorCode::none);
  }
};

}  // namespace minikafka::client_tests
