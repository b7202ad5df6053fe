#include "evaluation.hpp"

#include <format>
#include <hyperlz/io/plot/heat_map.hpp>
#include <hyperlz/learn/scores.hpp>
#include <iomanip>
#include <sstream>

namespace hyperlz::cli {
namespace {

std::string confusion_text(const confusion& table) {
  std::size_t name_width = 0;
  for (const std::string& name : table.classes) name_width = std::max(name_width, name.size());
  const auto width = static_cast<int>(std::to_string(std::ranges::max(table.counts.values())).size() + 1);
  std::ostringstream text;
  text << "confusion matrix (a row is a true class; columns are the predictions, in the same order):\n";
  for (std::size_t row = 0; row < table.classes.size(); ++row) {
    text << "  " << std::left << std::setw(static_cast<int>(name_width)) << detail::printable(table.classes[row])
         << std::right << " |";
    for (const std::uint64_t count : table.counts.row(row)) text << std::setw(width) << count;
    text << '\n';
  }
  return text.str();
}

std::string class_lines(const dataset& items, const evaluation& result) {
  std::string text;
  for (const class_score& each : class_scores(items.labels, result.predicted)) {
    text += std::format("class {}: precision {:.3f}, recall {:.3f}, {}\n", detail::printable(each.name),
                        each.precision(), each.recall(), counted(each.items, "item"));
  }
  return text;
}

}  // namespace

std::size_t classes_among(std::vector<std::string> labels, const std::vector<std::string>& more) {
  labels.insert(labels.end(), more.begin(), more.end());
  return class_index{labels}.size();
}

void report(session& run, const table_file& out, const dataset& items, const evaluation& result) {
  const double score = accuracy(items.labels, result.predicted);

  if (out.path != "-") {
    save_rows(run, out, "name\tclass\tpredicted", items.size(),
              [&](std::string& text, std::size_t item, char separator) {
                io::append_cell(text, items.names[item]);
                io::append_cell(text += separator, items.labels[item]);
                io::append_cell(text += separator, result.predicted[item]);
              });
  }
  if (!run.options.plot.empty()) {
    const confusion table{items.labels, result.predicted};
    run.save(run.options.plot,
             io::confusion_svg("Accuracy " + detail::rounded(100 * score, 3) + "%", table.counts, table.classes));
  }
  constexpr std::size_t most_printed = 60;
  run.print(
      line_of("accuracy", score) + line_of("majority baseline", accuracy(items.labels, result.majority)) +
      (result.tfidf.empty() ? "" : line_of("TF-IDF baseline", accuracy(items.labels, result.tfidf))) +
      line_of("balanced accuracy", balanced_accuracy(items.labels, result.predicted)) + class_lines(items, result) +
      (classes_among(items.labels, result.predicted) <= most_printed ? confusion_text({items.labels, result.predicted})
                                                                     : ""));
}

}  // namespace hyperlz::cli
