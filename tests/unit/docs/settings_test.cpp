#include "common/settings/settings.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

#include "common/native/real_disk.h"

using namespace minikafka;

namespace {

bool applies(const Setting& setting, Scope scope) { return !setting.name_in(scope).empty(); }

std::string section(std::string_view title, auto belongs) {
  std::string text =
      fmt::format("\n## {}\n\n| Setting | Default | Meaning |\n|---|---|---|\n", title);
  for (const Setting& setting : all_settings()) {
    if (!belongs(setting)) continue;
    std::string meaning(setting.help);
    if (!setting.values.choices.empty() && setting.values.choices != "true|false") {
      std::string choices(setting.values.choices);
      std::ranges::replace(choices, '|', ' ');
      const bool list = setting.values.kind == Setting::Values::Kind::list;
      meaning += fmt::format(" {} `{}`.", list ? "A list, with commas, from" : "One of", choices);
    }
    if (!setting.broker_name.empty() && setting.broker_name != setting.name) {
      meaning += fmt::format(" On a broker: `{}`.", setting.broker_name);
    }
    if (setting.readers == Setting::Readers::controller) meaning += " *Controller.*";
    if (setting.readers == Setting::Readers::both) meaning += " *Every node.*";
    text += fmt::format("| `{}` | {} | {} |\n", setting.name, setting.default_value, meaning);
  }
  return text;
}

std::string settings_tables() {
  using enum Scope;
  return section("Topics", [](const auto& it) { return applies(it, topic); }) +
         section("Brokers and the controller",
                 [](const auto& it) { return applies(it, broker) && !applies(it, topic); }) +
         section("Producers and consumers",
                 [](const auto& it) { return applies(it, producer) && applies(it, consumer); }) +
         section("Producers",
                 [](const auto& it) { return applies(it, producer) && !applies(it, consumer); }) +
         section("Consumers",
                 [](const auto& it) { return applies(it, consumer) && !applies(it, producer); });
}

}  // namespace

TEST_CASE("docs/settings.md lists the table of settings; REWRITE_DOCS=1 brings it up to date") {
  RealDisk docs(SOURCE_DIR "/docs");
  const std::string page = read_file(docs, "settings.md").value_or("");
  const std::string current = page.substr(0, page.find("\n## ")) + settings_tables();
  if (std::getenv("REWRITE_DOCS") != nullptr) {
    replace_file(docs, "settings.md", current, Durability::cached);
  }
  CHECK(read_file(docs, "settings.md").value_or("") == current);
}
