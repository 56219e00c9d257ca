#include "scenarios/engine/page/document.h"

#include <sstream>

#include "scenarios/engine/embedded.h"

namespace minikafka::page {
namespace {

// A page opened from a file can import nothing. So the modules become one, with no need to.
std::string without_imports(std::string_view module) {
  std::istringstream lines{std::string(module)};
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("import ")) text += line + '\n';
  }
  return text;
}

// With no "<" in it, no label can end the element that holds the data.
std::string without_tags(std::string_view json) {
  std::string text;
  for (const char letter : json) {
    letter == '<' ? text += "\\u003c" : text += letter;
  }
  return text;
}

}  // namespace

std::string document(std::string_view data) {
  std::string html;
  std::string style;
  std::string script;
  std::string start;
  for (const auto& [path, content] : page_files()) {
    if (path.ends_with(".html")) html = content;
    if (path.ends_with(".css")) style += content;
    if (path.ends_with(".js")) {
      (path.ends_with("/main.js") ? start : script) += without_imports(content);
    }
  }
  // From the last to the first, so that nothing is sought in what has been put in.
  const auto fill = [&](std::string_view tag, const std::string& content) {
    html.insert(html.find(tag) + tag.size(), content);
  };
  fill(R"(id="data">)", without_tags(data));
  fill(R"(<script type="module">)", script + start);
  fill("<style>", style);
  return html;
}

}  // namespace minikafka::page
