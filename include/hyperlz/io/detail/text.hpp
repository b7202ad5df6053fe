#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace hyperlz::detail {

inline constexpr std::string_view blanks = " \t";

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(blanks)); }

/// ASCII only, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string result{text};
  for (char& letter : result) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return result;
}

inline bool is_digit(char symbol) { return symbol >= '0' && symbol <= '9'; }
inline bool is_letter(char symbol) { return (symbol | 32) >= 'a' && (symbol | 32) <= 'z'; }

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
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

/// With a `?` for each control character, which a terminal would obey, but for those in `kept`.
inline std::string printable(std::string_view text, std::string_view kept = {}) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool is_wide_control = byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    const bool is_control = (byte < ' ' || byte == 0x7F) && kept.find(text[at]) == std::string_view::npos;
    shown += is_control || is_wide_control ? '?' : text[at];
    at += is_wide_control ? 1 : 0;
  }
  return shown;
}

/// For messages.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t most = 40;
  return "'" + printable(text.substr(0, most)) + (text.size() > most ? "...'" : "'");
}

inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

/// The first dozen in quotes, and a count of the rest.
inline std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 12;
  std::string text;
  for (const std::string& name : names.first(std::min(names.size(), most)))
    text += (text.empty() ? "" : ", ") + in_quotes(name);
  return names.size() > most ? text + " and " + std::to_string(names.size() - most) + " more" : text;
}

inline std::filesystem::path without_compression(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return is_among(extension, {".gz", ".bgz", ".xz", ".bz2", ".zst", ".zstd"}) ? path.stem() : path;
}

/// In lower case: `A.FASTA.gz` gives `.fasta`.
inline std::string format_extension(const std::filesystem::path& path) {
  return lower_case(without_compression(path).extension().string());
}

/// `A.FASTA.gz` gives `A`.
inline std::string bare_stem(const std::filesystem::path& path) { return without_compression(path).stem().string(); }

}  // namespace hyperlz::detail
