#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/io/detail/cells.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Finding a column by its name, and what a name tells about a column.
namespace hyperlz::detail {

inline std::vector<std::string> numbered_columns(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t column = 0; column < count; ++column) names[column] = std::to_string(column + 1);
  return names;
}

/// In any letter case, if there is no exact match.
inline std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view wanted) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, lower_case(wanted), lower_case);
  return found != names.end() ? std::optional{static_cast<std::size_t>(found - names.begin())} : std::nullopt;
}

/// By name, by number from 1, or as `last`.
inline std::optional<std::size_t> find_column(std::span<const std::string> names, std::string_view wanted) {
  wanted = trimmed(wanted);
  if (const auto named = find_name(names, wanted)) return named;
  const std::size_t number = wanted == "last" || wanted == "-1" ? names.size() : parse_count(wanted).value_or(0);
  return number >= 1 && number <= names.size() ? std::optional{number - 1} : std::nullopt;
}

inline std::size_t require_column(std::optional<std::size_t> found, const std::string& file,
                                  std::span<const std::string> names, std::string_view wanted) {
  if (!found) throw input_error{file + ": there is no column " + in_quotes(wanted) + " among " + listed(names)};
  return *found;
}

/// Where each of `wanted` is among `names`. Files mostly agree, so each is first looked for after the one before.
inline std::vector<std::size_t> require_names(const std::string& file, std::span<const std::string> names,
                                              std::span<const std::string> wanted) {
  std::vector<std::size_t> places;
  for (const std::string& name : wanted) {
    const std::size_t next = places.empty() ? 0 : places.back() + 1;
    places.push_back(
        next < names.size() && names[next] == name ? next : require_column(find_name(names, name), file, names, name));
  }
  return places;
}

/// In lower case: `PatientNo` and `patient_no` give `patient` and `no`.
inline std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_letter(name[at])) continue;
    if (at == 0 || !is_letter(name[at - 1]) || (name[at] < 'a' && name[at - 1] >= 'a')) words.emplace_back();
    words.back() += lower_case(name.substr(at, 1));
  }
  return words;
}

/// Whether the name is one of `things`, alone or before a word such as `id`.
inline bool names_one_of(std::string_view name, std::initializer_list<std::string_view> things) {
  std::string joined;
  for (const std::string& word : words_of(name)) joined += word;
  if (std::ranges::any_of(name, is_digit)) return false;
  return std::ranges::any_of(things, [&](std::string_view thing) {
    return joined.starts_with(thing) &&
           is_among(std::string_view{joined}.substr(thing.size()),
                    {"", "id", "no", "nr", "num", "number", "index", "idx", "code", "key", "name"});
  });
}

inline bool is_subject_name(std::string_view name) {
  return names_one_of(
      name, {"subject", "subj", "patient", "participant", "user", "person", "volunteer", "animal", "speaker"});
}

inline bool is_recording_name(std::string_view name) {
  return is_subject_name(name) ||
         names_one_of(name, {"id", "session", "trial", "recording", "record", "series", "run"});
}

inline bool is_class_name(std::string_view name) { return names_one_of(name, {"label", "class"}); }

/// Such a column is an identifier if it has no fractions.
inline bool is_identifier_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.size() > 1 && !is_digit(name.back()) &&
      (is_among(words.back(), {"id", "uid", "uuid", "idx", "no", "nr"}) || words.front() == "id" ||
       names_one_of(name, {"sample", "case", "order", "account", "item", "product", "device", "run"})))
    return true;
  return (is_subject_name(name) && lower_case(name) != "user") || is_class_name(name) ||
         names_one_of(name, {"customer", "client", "student", "employee", "session", "trial", "recording", "record",
                             "row", "serial", "index", "uid", "uuid"});
}

/// Such a column is one only if it also behaves so: nitric oxide is `NO` too, and `lipid` ends as `movieid` does.
inline bool may_be_identifier_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower.ends_with("id") || is_among(lower, {"no", "no.", "nr", "nr.", "user"});
}

/// Such a column is an index whatever it holds.
inline bool is_index_name(std::string_view name) {
  return is_among(lower_case(name), {"", "#", "id", "idx", "unnamed: 0"});
}

inline bool is_time_name(std::string_view name) {
  if (is_among(lower_case(name), {"year", "month", "day", "hour", "minute", "second"})) return true;
  const std::vector<std::string> words = words_of(name);
  return std::ranges::any_of(words,
                             [](const std::string& word) { return word.ends_with("timestamp") || word == "time"; }) ||
         (!words.empty() && is_among(words.front(), {"t", "ts", "times", "timestep", "date", "datetime", "epoch",
                                                     "frame", "sample", "seconds", "step", "tick"}));
}

}  // namespace hyperlz::detail
