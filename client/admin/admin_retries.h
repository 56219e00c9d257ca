// The two shapes of an admin call: a change, which one broker gets, and a question, which any may.
#pragma once

#include "client/admin/admin_core.h"
#include "client/cluster/answers.h"

namespace minikafka {

// A change must not reach two brokers at once, so a harmless question first finds one that answers.
template <class Request, class ResultOf>
void AdminCore::change(Request request, ResultOf result_of, OnDone on_done) {
  const auto attempt = [=, this](const Finish& finish) {
    const auto on_response = [=](const Result<typename Request::Response>& response) {
      const AdminResult result = response ? result_of(*response) : AdminResult{response.error()};
      if (finish(result.error)) on_done(result);
    };
    find_brokers({}, [=, this](const Result<MetadataResponse>& metadata) {
      if (!metadata) return on_response(metadata.error());
      brokers_.any().call(request, config_.request_timeout, on_response);
    });
  };
  start(attempt, [on_done](ErrorCode error) { on_done({error}); });
}

template <class Value, class Request, class ValueOf>
void AdminCore::query(Request request, ValueOf value_of, OnResult<Value> on_result) {
  const auto attempt = [=, this](const Finish& finish) {
    brokers_.ask_any(request, [=](const Result<typename Request::Response>& response) {
      Result<Value> value = response ? Result<Value>(value_of(*response)) : response.error();
      if (finish(value.error())) on_result(std::move(value));
    });
  };
  start(attempt, on_result);
}

}  // namespace minikafka
