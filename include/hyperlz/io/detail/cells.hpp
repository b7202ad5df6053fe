#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <hyperlz/io/detail/text.hpp>
#include <optional>
#include <string>
#include <string_view>

// What the text of one cell means.
namespace hyperlz::detail {

/// A finite number with a decimal point, and nothing else.
inline std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

inline std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  return failure == std::errc{} && end == text.data() + text.size() ? std::optional{value} : std::nullopt;
}

inline constexpr std::size_t longest_number = 64;

/// With a decimal comma.
inline std::optional<double> parse_comma_number(std::string_view text) {
  if (text.size() > longest_number || text.find(',') == std::string_view::npos) return std::nullopt;
  std::string pointed{text};
  pointed[pointed.find(',')] = '.';
  return parse_number(pointed);
}

/// With its thousands set apart, as in `1,234.5`, `1.234,5`, `1 234,5` and `1'234'567`. One group and no fraction
/// reads as a decimal fraction too, so try that first.
inline std::optional<double> parse_grouped_number(std::string_view text) {
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  std::size_t at = text.find_first_not_of("0123456789", sign);
  if (text.size() > longest_number || at == sign || at > sign + 3 || text[sign] == '0') return std::nullopt;
  const std::string_view rest = text.substr(std::min(at, text.size()));
  std::string_view mark;
  for (const std::string_view known : {",", ".", "'", " ", "\xC2\xA0", "\xE2\x80\xAF"})
    mark = rest.starts_with(known) ? known : mark;
  if (mark.empty()) return std::nullopt;
  std::string plain{text.substr(0, at)};
  for (; at < text.size() && text.substr(at).starts_with(mark); at += mark.size() + 3) {
    const std::string_view group = text.substr(at + mark.size(), 3);
    if (group.size() != 3 || !std::ranges::all_of(group, is_digit)) return std::nullopt;
    plain += group;
  }
  if (at < text.size() && text[at] != '.' && text[at] != ',') return std::nullopt;
  return parse_number(at < text.size() ? plain + "." + std::string{text.substr(at + 1)} : plain);
}

inline std::optional<double> parse_any_number(std::string_view text) {
  if (const auto value = parse_number(text)) return value;
  if (const auto value = parse_comma_number(text)) return value;
  return parse_grouped_number(text);
}

/// Infinities and numbers out of range count, so that they are refused as values and not taken for names.
inline bool is_number(std::string_view text) {
  if (text.empty()) return false;
  // Most cells are plain decimals, and need no conversion.
  const std::string_view digits = text.substr(text.front() == '-' ? 1 : 0);
  const auto others = std::ranges::count_if(digits, [](char symbol) { return !is_digit(symbol); });
  if (std::ssize(digits) > others && (others == 0 || (others == 1 && digits.find('.') != std::string_view::npos)))
    return true;
  double value = 0;
  const bool is_whole = std::from_chars(text.data(), text.data() + text.size(), value).ptr == text.data() + text.size();
  return (is_whole && !std::isnan(value)) || parse_any_number(text);
}

inline bool is_fraction(std::string_view text) {
  const double value = parse_any_number(text).value_or(0);
  return value != std::floor(value);
}

inline bool is_missing(std::string_view text) {
  return text.size() <= 4 && is_among(lower_case(text), {"", "?", "na", "n/a", "#n/a", "nan", "-nan", "null"});
}

/// Such as `#DIV/0!` and `#NAME?`.
inline bool is_spreadsheet_error(std::string_view text) {
  return text.starts_with('#') && text.find(' ') == std::string_view::npos &&
         (text.ends_with('!') || text.ends_with('?'));
}

/// `1`, `1.0` and `1.000e+00` are one class.
inline std::string plain_label(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return std::string{text};
  const double value = parse_number(text).value_or(parse_comma_number(text).value_or(0.5));
  return value == std::floor(value) && std::abs(value) < 1e15 ? std::to_string(static_cast<long long>(value))
                                                              : std::string{text};
}

}  // namespace hyperlz::detail
