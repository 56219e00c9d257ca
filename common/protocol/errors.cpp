// Kafka's errors. "Retriable" says that the same request may succeed later. It does not say that
// the first one had no effect: after REQUEST_TIMED_OUT, NETWORK_EXCEPTION or
// NOT_ENOUGH_REPLICAS_AFTER_APPEND the batch may well be in the log.
#include "common/protocol/message.h"

#include <algorithm>

namespace minikafka {
namespace {

using enum ErrorCode;
constexpr bool retriable = true;

constexpr ErrorInfo errors[] = {
    {unknown_server_error, "UNKNOWN_SERVER_ERROR"},
    {none, "NONE"},
    {offset_out_of_range, "OFFSET_OUT_OF_RANGE"},
    {corrupt_message, "CORRUPT_MESSAGE", retriable},
    {unknown_topic_or_partition, "UNKNOWN_TOPIC_OR_PARTITION", retriable},
    {leader_not_available, "LEADER_NOT_AVAILABLE", retriable},
    {not_leader_or_follower, "NOT_LEADER_OR_FOLLOWER", retriable},
    {request_timed_out, "REQUEST_TIMED_OUT", retriable},
    {broker_not_available, "BROKER_NOT_AVAILABLE"},
    {replica_not_available, "REPLICA_NOT_AVAILABLE", retriable},
    {message_too_large, "MESSAGE_TOO_LARGE"},
    {offset_metadata_too_large, "OFFSET_METADATA_TOO_LARGE"},
    {network_exception, "NETWORK_EXCEPTION", retriable},
    {coordinator_load_in_progress, "COORDINATOR_LOAD_IN_PROGRESS", retriable},
    {coordinator_not_available, "COORDINATOR_NOT_AVAILABLE", retriable},
    {not_coordinator, "NOT_COORDINATOR", retriable},
    {invalid_topic_exception, "INVALID_TOPIC_EXCEPTION"},
    {record_list_too_large, "RECORD_LIST_TOO_LARGE"},
    {not_enough_replicas, "NOT_ENOUGH_REPLICAS", retriable},
    {not_enough_replicas_after_append, "NOT_ENOUGH_REPLICAS_AFTER_APPEND", retriable},
    {invalid_required_acks, "INVALID_REQUIRED_ACKS"},
    {illegal_generation, "ILLEGAL_GENERATION"},
    {inconsistent_group_protocol, "INCONSISTENT_GROUP_PROTOCOL"},
    {invalid_group_id, "INVALID_GROUP_ID"},
    {unknown_member_id, "UNKNOWN_MEMBER_ID"},
    {invalid_session_timeout, "INVALID_SESSION_TIMEOUT"},
    {rebalance_in_progress, "REBALANCE_IN_PROGRESS"},
    {invalid_commit_offset_size, "INVALID_COMMIT_OFFSET_SIZE"},
    {invalid_timestamp, "INVALID_TIMESTAMP"},
    {unsupported_version, "UNSUPPORTED_VERSION"},
    {topic_already_exists, "TOPIC_ALREADY_EXISTS"},
    {invalid_partitions, "INVALID_PARTITIONS"},
    {invalid_replication_factor, "INVALID_REPLICATION_FACTOR"},
    {invalid_replica_assignment, "INVALID_REPLICA_ASSIGNMENT"},
    {invalid_config, "INVALID_CONFIG"},
    {not_controller, "NOT_CONTROLLER", retriable},
    {invalid_request, "INVALID_REQUEST"},
    {policy_violation, "POLICY_VIOLATION"},
    {out_of_order_sequence_number, "OUT_OF_ORDER_SEQUENCE_NUMBER"},
    {duplicate_sequence_number, "DUPLICATE_SEQUENCE_NUMBER"},
    {invalid_producer_epoch, "INVALID_PRODUCER_EPOCH"},
    {invalid_txn_state, "INVALID_TXN_STATE"},
    {invalid_producer_id_mapping, "INVALID_PRODUCER_ID_MAPPING"},
    {invalid_transaction_timeout, "INVALID_TRANSACTION_TIMEOUT"},
    {concurrent_transactions, "CONCURRENT_TRANSACTIONS", retriable},
    {transaction_coordinator_fenced, "TRANSACTION_COORDINATOR_FENCED"},
    {transactional_id_authorization_failed, "TRANSACTIONAL_ID_AUTHORIZATION_FAILED"},
    {operation_not_attempted, "OPERATION_NOT_ATTEMPTED"},
    {kafka_storage_error, "KAFKA_STORAGE_ERROR", retriable},
    {unknown_producer_id, "UNKNOWN_PRODUCER_ID"},
    {non_empty_group, "NON_EMPTY_GROUP"},
    {group_id_not_found, "GROUP_ID_NOT_FOUND"},
    {fetch_session_id_not_found, "FETCH_SESSION_ID_NOT_FOUND", retriable},
    {fenced_leader_epoch, "FENCED_LEADER_EPOCH", retriable},
    {unknown_leader_epoch, "UNKNOWN_LEADER_EPOCH", retriable},
    {unsupported_compression_type, "UNSUPPORTED_COMPRESSION_TYPE"},
    {stale_broker_epoch, "STALE_BROKER_EPOCH"},
    {offset_not_available, "OFFSET_NOT_AVAILABLE", retriable},
    {member_id_required, "MEMBER_ID_REQUIRED"},
    {preferred_leader_not_available, "PREFERRED_LEADER_NOT_AVAILABLE", retriable},
    {fenced_instance_id, "FENCED_INSTANCE_ID"},
    {eligible_leaders_not_available, "ELIGIBLE_LEADERS_NOT_AVAILABLE", retriable},
    {election_not_needed, "ELECTION_NOT_NEEDED", retriable},
    {group_subscribed_to_topic, "GROUP_SUBSCRIBED_TO_TOPIC"},
    {invalid_record, "INVALID_RECORD"},
    {unstable_offset_commit, "UNSTABLE_OFFSET_COMMIT", retriable},
    {producer_fenced, "PRODUCER_FENCED"},
    {invalid_update_version, "INVALID_UPDATE_VERSION"},
    {unknown_topic_id, "UNKNOWN_TOPIC_ID", retriable},
    {duplicate_broker_registration, "DUPLICATE_BROKER_REGISTRATION"},
    {inconsistent_cluster_id, "INCONSISTENT_CLUSTER_ID"},
    {transactional_id_not_found, "TRANSACTIONAL_ID_NOT_FOUND"},
    {ineligible_replica, "INELIGIBLE_REPLICA"},
    {fenced_member_epoch, "FENCED_MEMBER_EPOCH"},
    {unreleased_instance_id, "UNRELEASED_INSTANCE_ID"},
    {unsupported_assignor, "UNSUPPORTED_ASSIGNOR"},
    {stale_member_epoch, "STALE_MEMBER_EPOCH"},
    {transaction_abortable, "TRANSACTION_ABORTABLE"},
};

}  // namespace

std::span<const ErrorInfo> known_errors() { return errors; }

std::string error_name(ErrorCode error) {
  const auto* found = std::ranges::find(errors, error, &ErrorInfo::code);
  if (found == std::end(errors)) return "ERROR_" + std::to_string(static_cast<int>(error));
  return std::string(found->name);
}

bool is_retriable(ErrorCode error) {
  const auto* found = std::ranges::find(errors, error, &ErrorInfo::code);
  return found != std::end(errors) && found->retriable;
}

}  // namespace minikafka
