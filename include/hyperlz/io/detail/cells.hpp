#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <hyperlz/io/detail/text.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hyperlz::detail {

/// A finite number with a decimal point, and nothing else.
inline std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// The same with a decimal comma.
inline std::optional<double> parse_comma_number(std::string_view text) {
  if (text.size() > 64 || text.find(',') == std::string_view::npos) return std::nullopt;
  std::string pointed{text};
  pointed[pointed.find(',')] = '.';
  return parse_number(pointed);
}

/// Infinities and numbers out of range count, so that they are refused as values and not taken for names.
inline bool is_number(std::string_view text) {
  double value = 0;
  const bool is_whole =
      !text.empty() && std::from_chars(text.data(), text.data() + text.size(), value).ptr == text.data() + text.size();
  return (is_whole && !std::isnan(value)) || parse_number(text) || parse_comma_number(text);
}

inline bool is_missing(std::string_view text) {
  constexpr std::array<std::string_view, 8> marks{"", "?", "na", "n/a", "#n/a", "nan", "-nan", "null"};
  return text.size() <= 4 && std::ranges::find(marks, lower_case(text)) != marks.end();
}

/// A row may start with `#` too: a column named `#`, a spreadsheet's error, or a label such as `#red` before numbers.
inline bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return false;
  const std::string_view word = line.substr(0, line.find_first_of(",;\t| "));
  if (word == "#N/A" || word.ends_with('!') || word.ends_with('?')) return false;
  const std::string_view rest = line.substr(word.size());
  if (rest.empty() || rest.front() == ' ') return true;
  return word != "#" && (is_number(word.substr(1)) || rest.find_first_of("0123456789") == std::string_view::npos);
}

/// For messages.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t most = 40;
  std::string shown{text.substr(0, most)};
  std::ranges::replace_if(shown, [](char symbol) { return symbol >= 0 && symbol < ' '; }, '?');
  return "'" + shown + (text.size() > most ? "...'" : "'");
}

/// Calls `take(part)` for each part between separators.
template <class Take>
void for_each_part(std::string_view text, std::string_view separator, const Take& take) {
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    take(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  take(text);
}

/// The cells of rows, end to end in one string.
class cell_store {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
  std::string_view operator[](std::size_t cell) const {
    return std::string_view{text_}.substr(ends_[cell], ends_[cell + 1] - ends_[cell]);
  }

  void truncate(std::size_t cells) {
    ends_.resize(cells + 1);
    text_.resize(ends_.back());
  }

  /// Adds a line's cells, quoted as in RFC 4180 and with blanks around them dropped. The separator ' ' stands
  /// for any run of blanks. Returns false if a quote is left open.
  bool add_line(std::string_view line, char separator) {
    const std::string_view padding = separator == '\t' ? " " : blanks;
    if (separator == ' ') line = trimmed(line);
    while (true) {
      line.remove_prefix(std::min(line.find_first_not_of(padding), line.size()));
      if (line.starts_with('"') && !take_quoted(line)) return false;
      const std::size_t end = separator == ' ' ? line.find_first_of(blanks) : line.find(separator);
      text_ += trimmed(line.substr(0, end));
      ends_.push_back(text_.size());
      if (end == std::string_view::npos) return true;
      line.remove_prefix(end + 1);
    }
  }

 private:
  bool take_quoted(std::string_view& line) {
    while (true) {
      const std::size_t close = line.find('"', 1);
      if (close == std::string_view::npos) return false;
      text_ += line.substr(1, close - 1);
      line.remove_prefix(close + 1);
      if (!line.starts_with('"')) return true;
      text_ += '"';
    }
  }

  std::string text_;
  std::vector<std::size_t> ends_{0};
};

}  // namespace hyperlz::detail
