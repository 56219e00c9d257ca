// Text for people: measuring, wrapping, making it safe for a terminal, and guessing at typos.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/lists.h"
#include "common/base/types.h"

namespace minikafka {

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
// The non-empty pieces between separators, trimmed.
[[nodiscard]] Texts split(std::string_view text, char separator);
// Takes the first line off `text`. A line ends in LF, CRLF or CR.
[[nodiscard]] std::string_view take_line(std::string_view& text);
[[nodiscard]] Texts lines_in(std::string_view text);
[[nodiscard]] std::string join(const Texts& pieces, std::string_view separator);
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);
// Writes control characters and bytes that are not UTF-8 as \xNN, so they cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);
// The same for one line of JSON: \uNNNN, which reads back the same, and U+FFFD for such a byte.
[[nodiscard]] std::string printable_json(std::string_view json);
// Columns on a terminal: two for a Chinese character, none for a combining accent.
[[nodiscard]] std::size_t display_width(std::string_view text);
[[nodiscard]] std::string pad(std::string_view text, std::size_t width);
// Cuts the text to that many columns, ending in "~" if anything was cut.
[[nodiscard]] std::string shorten(std::string_view text, std::size_t width);
[[nodiscard]] Texts wrap(std::string_view text, std::size_t width);

// "1 record", "2 records".
[[nodiscard]] std::string count_of(std::int64_t count, std::string_view noun);
// As a script writes it: "500ms", "9s", "2m".
[[nodiscard]] std::string duration_text(Duration duration);
// `; did you mean "crash"?` if a word is near. If not, `; the choices are ...` if they are few.
[[nodiscard]] std::string did_you_mean(std::string_view typed, const Texts& words);

}  // namespace minikafka
