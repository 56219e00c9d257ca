// How `minikafka consume` prints a record. In Kafka: DefaultMessageFormatter.
#pragma once

#include "client/commands/client_commands.h"

namespace minikafka {

class LineFormat {
 public:
  // Throws InputError.
  explicit LineFormat(const Arguments& arguments);

  // Throws if a key or a value that should be a number is none.
  [[nodiscard]] std::string line(const ConsumerRecord& record) const;

 private:
  [[nodiscard]] bool is_long(const std::string& deserializer) const;
  [[nodiscard]] std::string text(const std::optional<std::string>& bytes,
                                 bool as_long = false) const;
  [[nodiscard]] std::string headers_of(const ConsumerRecord& record) const;

  LineProperties given_;
  bool raw_;
  bool place_;  // Our own "orders/0 offset 5: ".
  bool timestamp_ = given_.flag("print.timestamp");
  bool partition_ = given_.flag("print.partition");
  bool offset_ = given_.flag("print.offset");
  bool headers_ = given_.flag("print.headers");
  bool key_;
  bool value_ = given_.flag("print.value", true);
  bool long_key_ = is_long("key.deserializer");
  bool long_value_ = is_long("value.deserializer");
  std::string separator_ = given_.key_separator();
  std::string line_end_ = given_.text("line.separator").value_or("\n");
  std::string null_ = given_.text("null.literal").value_or("null");
};

}  // namespace minikafka
