// Looking at groups from outside, and deleting them.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

struct ListGroupsResponse {
  struct Group {
    std::string group_id;
    std::string protocol_type;
    std::string state;

    static void fields(auto& self, auto& field) {
      field("group_id", self.group_id);
      field("protocol_type", self.protocol_type);
      field("state", self.state, since(4));
    }
  };
  ErrorCode error = ErrorCode::none;
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("error", self.error);
    field("groups", self.groups);
  }
};

// Each broker lists only the groups that it coordinates.
struct ListGroupsRequest {
  static constexpr Api api{
      .key = 16, .name = "list-groups", .versions = {0, 4}, .first_flexible = 3};
  using Response = ListGroupsResponse;

  std::vector<std::string> states;  // Empty asks for all.

  static void fields(auto& self, auto& field) { field("states", self.states, since(4)); }
};

struct DescribeGroupsResponse {
  struct Member {
    std::string member_id;
    std::string client_id;
    std::string client_host;
    Blob metadata;
    Blob assignment;

    static void fields(auto& self, auto& field) {
      field("member_id", self.member_id);
      field("client_id", self.client_id);
      field("client_host", self.client_host);
      field("metadata", self.metadata);
      field("assignment", self.assignment);
    }
  };
  struct Group {
    ErrorCode error = ErrorCode::none;
    std::string group_id;
    std::string state;  // "Dead" for a group that does not exist.
    std::string protocol_type;
    std::string protocol_name;
    std::vector<Member> members;

    static void fields(auto& self, auto& field) {
      field("error", self.error);
      field("group_id", self.group_id);
      field("state", self.state);
      field("protocol_type", self.protocol_type);
      field("protocol_name", self.protocol_name);
      field("members", self.members);
    }
  };
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0}, since(1));
    field("groups", self.groups);
  }
};

struct DescribeGroupsRequest {
  static constexpr Api api{
      .key = 15, .name = "describe-groups", .versions = {0, 2}, .first_flexible = 5};
  using Response = DescribeGroupsResponse;

  std::vector<std::string> groups;

  static void fields(auto& self, auto& field) { field("groups", self.groups); }
};

struct DeleteGroupsResponse {
  struct Group {
    std::string group_id;
    ErrorCode error = ErrorCode::none;

    static void fields(auto& self, auto& field) {
      field("group_id", self.group_id);
      field("error", self.error);
    }
  };
  std::vector<Group> groups;

  static void fields(auto& self, auto& field) {
    field.unused("throttle_time_ms", std::int32_t{0});
    field("groups", self.groups);
  }
};

struct DeleteGroupsRequest {
  static constexpr Api api{
      .key = 42, .name = "delete-groups", .versions = {0, 1}, .first_flexible = 2};
  using Response = DeleteGroupsResponse;

  std::vector<std::string> groups;

  static void fields(auto& self, auto& field) { field("groups", self.groups); }
};

}  // namespace minikafka
