#pragma once

#include <algorithm>
#include <cstddef>
#include <hyperlz/io/detail/series_lines.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// WEKA's ARFF, with one series a line: in numeric attributes, or in a relational one with a row a channel.
namespace hyperlz::detail {

/// As WEKA reads a line: commas and blanks separate, `%` starts a comment, and a brace is a word of its own.
inline std::vector<std::string> arff_words(const series_lines& lines, std::string_view text) {
  const auto separates = [](char symbol) { return symbol == ',' || symbol == ' ' || symbol == '\t'; };
  const auto is_brace = [](char symbol) { return symbol == '{' || symbol == '}'; };
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size() && text[at] != '%';) {
    const std::size_t start = at++;
    const char first = text[start];
    if (separates(first)) continue;
    if (first != '\'' && first != '"') {
      while (!is_brace(first) && at < text.size() && !separates(text[at]) && !is_brace(text[at]) && text[at] != '%')
        ++at;
      words.emplace_back(text.substr(start, at - start));
      continue;
    }
    std::string& word = words.emplace_back();
    for (; at < text.size() && text[at] != first; ++at) {
      const bool is_escaped = text[at] == '\\' && at + 1 < text.size();
      at += is_escaped ? 1 : 0;
      word += is_escaped && text[at] == 'n' ? '\n' : is_escaped && text[at] == 't' ? '\t' : text[at];
    }
    if (at++ == text.size()) lines.fail("a quote is not closed; the line may be cut short");
  }
  return words;
}

struct arff_header {
  std::size_t values = 0;  ///< In each channel
  bool is_relational = false;
  bool has_label = false;
  bool is_label_numeric = false;

  /// The class is the last attribute, if that is not numeric or is named as a class, in the file or by `label`.
  arff_header(series_lines& lines, const file_job& job) {
    std::string last_name;
    lines.read_header([&, this](const std::string& key, std::string_view rest) {
      if (key == "@end") last_name.clear();
      if (key != "@attribute") return;
      const std::vector<std::string> words = arff_words(lines, rest);
      if (words.size() < 2) lines.fail("an attribute needs a name and a type");
      if (has_label) lines.fail("the class must be the last attribute, and all others numeric");
      const std::string type = lower_case(words[1]);
      last_name = lower_case(words[0]);
      is_relational |= type == "relational";
      has_label = type == "{" || type == "string";
      values += has_label || type == "relational" ? 0U : 1U;
      for (std::size_t at = 2; type == "{" && at < words.size() && words[at] != "}"; ++at)
        lines.declare_class(words[at]);
    });
    const std::string label = lower_case(job.options->label);
    const bool names_last = label == "last" || (!label.empty() && label == last_name);
    if (!label.empty() && !names_last && !job.options->label_is_optional)
      throw input_error{job.path() + ": only the last attribute of an ARFF file can be the label"};
    is_label_numeric = !has_label && values > 1 && (names_last || is_among(last_name, {"class", "label", "target"}));
    has_label |= is_label_numeric;
    values -= is_label_numeric ? 1 : 0;
  }
};

inline dataset read_arff(io::input_file file, file_job& job) {
  series_lines lines{std::move(file), job};
  const arff_header header{lines, job};
  std::size_t weights = 0;
  bool has_targets = false;
  while (const auto line = lines.next()) {
    if (line->starts_with('{')) lines.fail("sparse ARFF is not supported");
    std::vector<std::string> words = arff_words(lines, *line);
    if (words.size() > 3 && words.back() == "}" && words[words.size() - 3] == "{") {
      words.resize(words.size() - 3);
      ++weights;
    }
    lines.require((header.is_relational ? 1 : header.values) + (header.has_label ? 1 : 0), words.size(), "value");
    if (words.empty()) lines.fail("the line has no values");
    std::string label = header.has_label ? lines.label_of(words.back()) : "";
    has_targets |= header.is_label_numeric && label.find('.') != std::string::npos;
    if (header.has_label) words.pop_back();
    series_lines::channel_list channels;
    const auto add_channel = [&](const std::vector<std::string>& cells) {
      lines.require(header.values, cells.size(), "value");
      channels.emplace_back();
      for (const std::string& cell : cells) channels.back().push_back(lines.value_of(cell));
    };
    if (header.is_relational) {
      for_each_part(words.front(), "\n", [&](std::string_view row) { add_channel(arff_words(lines, row)); });
    } else {
      add_channel(words);
    }
    lines.add(channels, std::move(label));
  }
  job.notes.add(job.path(), weights, "weight", "not used");
  dataset items = std::move(lines).finish();
  items.has_targets = has_targets;
  return items;
}

}  // namespace hyperlz::detail
