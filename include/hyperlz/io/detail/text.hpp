#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace hyperlz::detail {

inline constexpr std::string_view blanks = " \t";

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// ASCII only, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string result{text};
  for (char& letter : result) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return result;
}

inline bool is_gzip_name(const std::filesystem::path& path) { return lower_case(path.extension().string()) == ".gz"; }

/// In lower case, and looking through `.gz`: `A.FASTA.gz` gives `.fasta`.
inline std::string format_extension(const std::filesystem::path& path) {
  return lower_case((is_gzip_name(path) ? path.stem() : path).extension().string());
}

/// `A.FASTA.gz` gives `A`.
inline std::string bare_stem(const std::filesystem::path& path) {
  return (is_gzip_name(path) ? path.stem() : path).stem().string();
}

}  // namespace hyperlz::detail
