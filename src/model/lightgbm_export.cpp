#include "model/lightgbm_export.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

namespace featsift {
namespace {

[[noreturn]] void fail() { throw std::runtime_error("lightgbm's export of the model is damaged"); }

// Removes and returns the text before the next `separator`.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Most numbers are whole, which from_chars() reads far faster. On macOS it reads no others.
double parse_number(std::string_view word, std::string& buffer) {
  std::int64_t whole = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), whole);
  if (parsed.ec == std::errc() && parsed.ptr == word.data() + word.size()) {
    return static_cast<double>(whole);
  }
  buffer.assign(word);
  char* end = nullptr;
  const double number = std::strtod(buffer.c_str(), &end);
  if (end != buffer.c_str() + buffer.size()) fail();
  return number;
}

void read_values(std::string_view values, bool as_numbers, ExportField& field) {
  std::string buffer;
  double count = 0;
  while (!values.empty()) {
    const std::string_view word = take_until(' ', values);
    if (word.empty()) continue;
    if (as_numbers) {
      field.numbers.push_back(parse_number(word, buffer));
    } else {
      field.strings.emplace_back(word);
    }
    ++count;
  }
  field.sizes.push_back(count);
}

}  // namespace

void parse_lightgbm_export(std::string_view text, ExportFields& fields) {
  bool in_trees = false;
  while (!text.empty()) {
    std::string_view line = take_until('\n', text);
    const std::string_view name = take_until('=', line);
    if (name == "end of trees") return;
    in_trees = in_trees || name == "Tree";
    const auto found = fields.find(name);
    if (found != fields.end()) read_values(line, in_trees, found->second);
  }
  fail();
}

}  // namespace featsift
