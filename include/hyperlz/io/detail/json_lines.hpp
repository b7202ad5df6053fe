#pragma once

#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/detail/file_job.hpp>
#include <hyperlz/io/detail/text.hpp>
#include <hyperlz/io/line_reader.hpp>
#include <string>
#include <string_view>

#ifdef HYPERLZ_HAS_SIMDJSON
#include <simdjson.h>
#endif

namespace hyperlz::detail {

/// Items are named `name:line`.
inline dataset read_json_lines([[maybe_unused]] io::input_file file, file_job& job) {
#ifdef HYPERLZ_HAS_SIMDJSON
  const io::read_options& options = *job.options;
  const std::string field = options.field.empty() ? "text" : options.field;
  io::line_reader lines{std::move(file)};
  simdjson::dom::parser parser;
  dataset items;
  while (const auto line = lines.next()) {
    if (trimmed(*line).empty()) continue;
    simdjson::dom::object record;
    if (const simdjson::error_code failure = parser.parse(line->data(), line->size()).get(record))
      lines.fail(std::string{"the line is not one JSON object: "} + simdjson::error_message(failure));
    std::string_view text;
    if (record[field].get(text) != simdjson::SUCCESS)
      lines.fail("there is no string in a field " + in_quotes(field) + "; --field names another");
    std::string label;
    if (simdjson::dom::element value; !options.label.empty() && record[options.label].get(value) == simdjson::SUCCESS) {
      if (!value.is_null())
        label = value.is_string() ? std::string{value.get_string().value()} : simdjson::minify(value);
    } else if (!options.label.empty() && !options.label_is_optional) {
      lines.fail("there is no field " + in_quotes(options.label));
    }
    items.add(std::string{text}, job.file->name + ":" + std::to_string(lines.number()), std::move(label));
  }
  job.notes.add(job.path(), "texts in " + in_quotes(field));
  return items;
#else
  throw input_error{job.path() + ": this build has no simdjson, and cannot read JSON Lines"};
#endif
}

}  // namespace hyperlz::detail
