#include <filesystem>
#include <hyperlz/io/kept_records.hpp>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "pair_job.hpp"
#include "tables.hpp"

namespace hyperlz::cli {
namespace {

nearness nearness_of(const settings& options) {
  options.refuse({"--searcher"}, options.command);
  nearness near{options.within, options.distance.value_or(distance_name::lzd_symmetric)};
  if (!near.has_bound()) say(options, "all pairs are measured, since only lzd-symmetric below 0.5 has a bound");
  return near;
}

/// Writes what `dedupe` keeps: the records of one file to a file, or whole files to a new folder.
class kept_writer {
 public:
  /// Refuses at once what it could not write.
  kept_writer(const session& run, const dataset& items)
      : path_{run.options.kept}, items_{&items}, files_{run.list(run.options.inputs)} {
    are_files_ = std::ranges::equal(files_, items.names, {}, &io::source::name);
    format_ = io::format_of(files_.front().path, run.options.reading);
    if (format_ == io::item_format::by_extension && items.has_records && files_.front().path != "-")
      format_ = detail::format_of_contents(io::input_file{files_.front().path}.peek(4096));
    if (!std::ranges::all_of(files_, [](const io::source& file) { return is_regular_file(file.path); }))
      throw input_error{"--kept reads the input again, which a pipe does not allow"};
    if (are_files_ && exists(symlink_status(path_)))
      throw input_error{path_.string() + " exists; --kept makes a new folder for whole files"};
    if (!are_files_ && (files_.size() != 1 || items.has_series() || !io::has_whole_lines(format_)))
      throw input_error{
          "--kept takes one file of lines, JSON Lines, FASTA, FASTQ or a table of texts, or files that are one item "
          "each"};
    if (!are_files_ && detail::format_extension(path_) != detail::lower_case(path_.extension().string()))
      throw input_error{path_.string() + ": --kept does not compress"};
  }

  void write(const std::vector<bool>& is_kept) const {
    if (are_files_) return copy_files(is_kept);
    io::output_file file{path_, items_->permissions};
    io::write_kept_records(file, files_.front().path, format_, *items_, is_kept);
    file.commit();
  }

 private:
  void copy_files(const std::vector<bool>& is_kept) const {
    // The files keep their own permissions, and the folder hides them as their folders did.
    create_directory(path_);
    using enum std::filesystem::perms;
    if ((items_->permissions & (group_read | others_read)) != (group_read | others_read)) permissions(path_, owner_all);
    for (std::size_t item = 0; item < files_.size(); ++item) {
      if (!is_kept[item]) continue;
      std::filesystem::path target = path_;
      for (const std::filesystem::path& part : std::filesystem::path{files_[item].name}.relative_path()) {
        if (part != "..") target /= part;
      }
      create_directories(target.parent_path());
      copy_file(files_[item].path, target);
    }
  }

  std::filesystem::path path_;
  const dataset* items_;
  std::vector<io::source> files_;
  bool are_files_;
  io::item_format format_;
};

}  // namespace

void run_pairs(const settings& options) {
  const table_file out{options.output, {}};
  const nearness near = nearness_of(options);
  session run{options};
  pair_job job{run, near.distance.name().value(), near.has_bound()};
  std::optional<io::output_file> file;
  const char separator = out.separator();
  if (options.is_root())
    file.emplace(out.path).write(std::string{"first"} + separator + "second" + separator + "distance\n");
  std::size_t count = 0;
  job.find_pairs(near, [&](std::span<const near_pair> pairs) {
    count += pairs.size();
    if (!file) return;
    io::write_rows(run.pool, *file, pairs.size(), 4, [&](std::string& text, std::size_t at) {
      io::append_cell(text, job.rows().names[pairs[at].first]);
      io::append_cell(text += separator, job.columns().names[pairs[at].second]);
      io::append_number(text += separator, pairs[at].distance);
      text += '\n';
    });
  });
  if (file) file->commit();
  say(options, "found " + counted(count, "pair"));
}

void run_dedupe(const settings& options) {
  const table_file out{options.output, {}};
  const nearness near = nearness_of(options);
  if (options.kept == "-" && options.output == "-") throw input_error{"--kept - needs -o FILE for the table"};
  session run{options, {options.kept}};
  pair_job job{run, near.distance.name().value(), near.has_bound()};
  const dataset& items = job.rows();
  std::optional<kept_writer> kept;
  if (!options.kept.empty() && options.is_root()) kept.emplace(run, items);
  const std::vector<std::uint32_t> chosen = job.deduplicate(near);
  std::vector<bool> is_kept(chosen.size());
  for (const std::uint32_t item : chosen) is_kept[item] = true;
  if (kept) kept->write(is_kept);
  save_rows(run, out, "name\trepresentative", chosen.size(), [&](std::string& text, std::size_t item, char separator) {
    io::append_cell(text, items.names[item]);
    io::append_cell(text += separator, items.names[chosen[item]]);
  });
  say(options, "kept " + std::to_string(std::count(is_kept.begin(), is_kept.end(), true)) + " of " +
                   counted(chosen.size(), "item"));
}

}  // namespace hyperlz::cli
