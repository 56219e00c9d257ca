// A .properties file is read as Java reads it, or refused where that would surprise its writer.
#include "common/native/properties.h"

#include <doctest/doctest.h>

#include <fstream>

#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/real_disk.h"
#include "common/settings/settings.h"

namespace minikafka {
namespace {

KeyValues properties_in(std::string_view text) {
  const TemporaryFolder folder;
  std::ofstream(folder.path() + "/node.properties", std::ios::binary) << text;
  Settings settings(Scope::broker);
  const std::vector<std::string> mistakes =
      read_properties(folder.path() + "/node.properties",
                      [&](const auto& key, const auto& value) { settings.set(key, value); });
  if (!mistakes.empty()) throw InputError(join(mistakes, "\n"));
  return settings.given();
}

// One for each mistake, without the file's folder.
std::vector<std::string> mistakes_in(std::string_view text) {
  std::vector<std::string> lines;
  try {
    (void)properties_in(text);
  } catch (const InputError& wrong) {
    lines = split(wrong.what(), '\n');
  }
  for (std::string& line : lines) line.erase(0, line.find("node.properties"));
  return lines;
}

}  // namespace

TEST_CASE("properties: each way to write a line gives the same settings") {
  for (const std::string_view text : {
           "node.id=12\nlog.dirs=a:b=c\n",
           "node.id: 12\rlog.dirs:a:b=c",
           "  node.id \t 12 \r\n\r\n\flog.dirs = a\\:b\\=c\n",
           "\xef\xbb\xbf! caf\xe9 \\\nnode.id=1\\\r\n    2\r# c\\\nlog.\\\n  dirs=\\\n  a:b=c\\",
           "node.id=7\nnode.id=\\u00312 # the later wins \\\nlog.dirs=a:b=c\\\n\n",
       }) {
    INFO(std::string(text));
    CHECK(properties_in(text) == KeyValues{{"node.id", "12"}, {"log.dirs", "a:b=c"}});
  }
}

TEST_CASE("properties: a folder keeps its whole name") {
  const auto folder = [](const std::string& value) {
    return properties_in("log.dirs=" + value + "\nnode.id=1").at("log.dirs");
  };
  CHECK(folder("C#course") == "C#course");
  CHECK(folder(R"(course \#2!)") == "course #2!");
  CHECK(folder(R"(a\\b\\)") == R"(a\b\)");
  CHECK(folder(R"(ação/caf\u00e9\uD83D\uDE00)") == "ação/café😀");
}

TEST_CASE("properties: every mistake is named, with the line on which it starts") {
  const std::vector<std::string> mistakes = mistakes_in(
      "node.id=\\\n one\nnum.partition=3\nnode.id=1\nlog.dirs=data # mine\nlog.dirs=C:\\temp\n"
      "log.dirs=\\u12\nlog.dirs=\\ud83d\nlog.dirs=caf\xe9\nnode.id\n");
  const std::vector<std::string> starts{"1: node.id must be",
                                        "3: minikafka has no broker setting \"num.partition\"",
                                        "5: the # in log.dirs could start a comment",
                                        "6: the backslash of \\t would be lost",
                                        "7: \\u must be followed",
                                        "8: \\u must be followed",
                                        "9: this is not UTF-8",
                                        "10: node.id must be"};
  REQUIRE(mistakes.size() == starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    CHECK_MESSAGE(mistakes[i].starts_with("node.properties:" + starts[i]), mistakes[i]);
  }
}

TEST_CASE("properties: a # after the name of a folder that holds data is not guessed at") {
  const TemporaryFolder data;
  std::ofstream(data.path() + "/meta.properties") << "node.id=1\n";
  const std::vector<std::string> mistakes = mistakes_in("log.dirs=" + data.path() + "#mine");
  REQUIRE(mistakes.size() == 1);
  CHECK(mistakes[0].starts_with("node.properties:1: the # in log.dirs"));
  CHECK(properties_in("log.dirs=" + data.path() + "\\#2").at("log.dirs") == data.path() + "#2");
}

}  // namespace minikafka
