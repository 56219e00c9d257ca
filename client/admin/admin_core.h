// admin_core.h: an admin client's logic, on one thread, in whichever world its Runtime gives it.
//
// Each call is tried again after a retriable error, until default.api.timeout.ms has passed. A
// callback may call the client, or destroy it, and no callback runs after that.
#pragma once

#include "client/cluster/coordinator_link.h"
#include "common/protocol/consumer_groups.h"
#include "common/protocol/fetch.h"
#include "common/protocol/inspection.h"
#include "common/protocol/metadata.h"
#include "common/protocol/topics.h"
#include "minikafka/admin.h"

namespace minikafka {

struct AdminResult {
  ErrorCode error = ErrorCode::none;
  std::string message{};  // The broker's explanation, if it gave one.
};

// A group with either protocol. Only that of KIP-848 has epochs and targets.
struct GroupDescription {
  struct Member {
    std::string id;
    NullableString instance_id;
    std::string host;
    std::string client_id;
    std::vector<TopicPartition> partitions;
    GroupEpoch epoch;
    std::vector<TopicPartition> target;
  };
  std::string state;
  std::string assignor;
  GroupEpoch target_epoch;
  std::vector<Member> members;
};

class AdminCore {
 public:
  using OnDone = std::function<void(AdminResult)>;
  template <class Value>
  using OnResult = std::function<void(Result<Value>)>;
  // A null value returns the setting to its default.
  using ConfigChanges = std::map<std::string, NullableString>;

  // Throws InputError.
  AdminCore(Runtime runtime, const Settings& settings);

  void create_topic(const CreateTopicsRequest::Topic& topic, OnDone on_done);
  void delete_topic(const std::string& topic, OnDone on_done);
  void add_partitions(const CreatePartitionsRequest::Topic& topic, OnDone on_done);
  // Every broker and every topic.
  void describe_cluster(OnResult<MetadataResponse> on_result);
  void list_topics(OnResult<std::vector<std::string>> on_result);
  void describe_topic(const std::string& topic,
                      OnResult<DescribeTopicPartitionsResponse::Topic> on_result);

  void describe_configs(const std::string& topic,
                        OnResult<std::vector<DescribeConfigsResponse::Config>> on_result);
  void alter_configs(const std::string& topic, const ConfigChanges& changes, OnDone on_done);
  // A partition that needs no election is no error.
  void elect_leader(const TopicPartition& partition, ElectLeadersRequest::Type type,
                    OnDone on_done);
  // `time` may be ListOffsetsRequest::earliest or latest. None if no record is that recent.
  void list_offset(const TopicPartition& partition, Timestamp time, Isolation isolation,
                   OnResult<Offset> on_result);

  void list_groups(OnResult<std::vector<std::string>> on_result);
  void find_coordinator(const std::string& group, OnResult<FindCoordinatorResponse> on_result);
  void describe_group(const std::string& group, OnResult<GroupDescription> on_result);
  void committed_offsets(const std::string& group, OnResult<Positions> on_result);
  void delete_group(const std::string& group, OnDone on_done);

  [[nodiscard]] Obstacles obstacles() const;

 private:
  using Finish = Retries::Finish;

  void start(Retries::Attempt attempt, std::function<void(ErrorCode)> on_timeout);
  [[nodiscard]] CoordinatorLink& coordinator_of(const std::string& group);
  void describe_consumer_group(const std::string& group, OnResult<GroupDescription> on_result);
  void collect_groups(BrokerIds unasked, std::vector<std::string> so_far,
                      OnResult<std::vector<std::string>> on_result);
  void find_brokers(std::vector<TopicName> topics, OnResult<MetadataResponse> on_result);
  template <class Request, class ResultOf>
  void change(Request request, ResultOf result_of, OnDone on_done);
  template <class Value, class Request, class ValueOf>
  void query(Request request, ValueOf value_of, OnResult<Value> on_result);
  void describe_rest(DescribeTopicPartitionsResponse::Topic so_far,
                     OnResult<DescribeTopicPartitionsResponse::Topic> on_result);

  Runtime runtime_;
  ClientConfig config_;
  Duration api_timeout_;
  Brokers brokers_;
  Retries retries_;
  std::map<std::string, CoordinatorLink> coordinators_;
  std::set<TopicPartition> leaderless_;  // Those for whose leader a call is waiting.
};

}  // namespace minikafka
