#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/core/characters.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/io/conform.hpp>
#include <hyperlz/io/detail/measurements.hpp>
#include <hyperlz/io/detail/name_list.hpp>
#include <hyperlz/io/detail/permissions.hpp>
#include <hyperlz/io/detail/read_file.hpp>
#include <hyperlz/io/detail/windows.hpp>
#include <hyperlz/io/nucleotides.hpp>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// Files become one dataset in steps: read each, choose the channels, join them, settle the symbols, cut windows.
class dataset_reader {
 public:
  dataset_reader(const executor_ref& exec, std::span<const io::source> files, const io::read_options& options,
                 precedent earlier)
      : exec_{&exec}, options_{&options}, earlier_{std::move(earlier)} {
    const bool has_sequences = std::ranges::any_of(
        files, [](const io::source& file) { return io::holds_residues(io::format_of(file.path, {})); });
    const bool skips =
        has_sequences && (options.format == io::item_format::by_extension || io::holds_residues(options.format));
    for (const io::source& file : files) {
      if (skips && is_beside_sequences(file.path)) {
        notes_.add(file.path.string(), "skipped, as an index or an annotation");
      } else {
        parts_.push_back({{&file, &options, &earlier_}});
      }
    }
  }

  dataset read() && {
    if (parts_.empty()) return {};
    name_list labels{options_->label_file};
    name_list groups{options_->group_file};
    read_files();
    choose_channels();
    dataset items = join_files();
    if (items.size() == 0) return items;
    items.has_records ? settle_residues(items) : settle_texts(items);
    if (earlier_.items != nullptr) conform(items, *earlier_.items, first_file(), notes_);
    items.permissions = permissions();

    if (options_->window != 0) {
      if (!items.has_series()) throw input_error{first_file() + ": windows are for series, and this holds none"};
      labels.assign_if_fitting(items.labels, items.size());
      groups.assign_if_fitting(items.groups, items.size());
      items = cut_windows(items, *options_, notes_);
    }
    labels.assign(items.labels, items.size(), "item");
    groups.assign(items.groups, items.size(), "item");
    items.has_targets &= options_->label_file.empty();
    describe(items);
    items.notes = notes_.lines();
    return items;
  }

 private:
  struct part {
    file_job job;
    io::item_format format{};
    file_contents contents{};
    std::filesystem::perms permissions{};
    std::filesystem::path folder{};

    dataset& items() { return std::get<dataset>(contents); }
  };

  [[nodiscard]] std::string first_file() const { return parts_.front().job.path(); }

  void read_files() {
    exec_->run(parts_.size(), [this](std::size_t number, std::size_t /*lane*/) {
      part& own = parts_[number];
      opened_file opened = open_source(own.job);
      own.format = opened.format;
      own.permissions = granted_by_file(opened.file.status());
      own.folder = folder_of(own.job.file->path);
      own.contents = read_file(std::move(opened), own.job);
    });
    std::vector<io::item_format> formats;
    for (const part& own : parts_) {
      formats.push_back(own.format);
      notes_.add(own.job.path(), "read as " + spelling_of(own.format));
    }
    // Options that came with earlier items need not suit every later file.
    if (earlier_.items == nullptr) refuse_unused_options(*options_, formats, first_file());
  }

  void choose_channels() {
    measurement_vote vote{row_meaning::instant};
    for (const part& own : parts_) {
      const auto* rows = std::get_if<number_rows>(&own.contents);
      if (rows != nullptr && !rows->are_columns_settled) vote.add(*rows, recording_of_row(*rows, *options_));
    }
    std::optional<std::size_t> wanted;
    if (earlier_.items != nullptr && earlier_.items->has_series()) wanted = earlier_.items->signals.front().columns();
    exec_->run(parts_.size(), [&, this](std::size_t number, std::size_t /*lane*/) {
      part& own = parts_[number];
      auto* rows = std::get_if<number_rows>(&own.contents);
      if (rows == nullptr) return;
      if (!rows->are_columns_settled) vote.apply(*rows, own.job.notes, wanted);
      own.contents = recordings_in(std::move(*rows), own.job);
    });
  }

  /// An item with no label of its own takes its subfolder's name or, where there are several files and some hold
  /// several items, its file's.
  dataset join_files() {
    const bool files_are_classes =
        parts_.size() > 1 &&
        (options_->window != 0 || std::ranges::any_of(parts_, [](part& own) { return own.items().size() > 1; }));
    dataset items;
    std::map<std::string, std::uint32_t> origins;
    for (part& own : parts_) {
      dataset more = std::move(own.items());
      const io::source& file = *own.job.file;
      notes_.add(own.job.notes);
      if (more.size() == 0) continue;
      if (items.size() == 0) items = more.without_items();
      conform(more, items, own.job.path(), notes_);
      if (more.has_records != items.has_records) {
        throw input_error{own.job.path() + " is read as " + spelling_of(own.format) + ", unlike " + first_file() +
                          "; name only the sequences, or one format for all"};
      }
      items.has_targets |= more.has_targets;

      const std::string fallback = file.label.empty() && files_are_classes ? bare_stem(file.path) : file.label;
      for (std::size_t item = 0; item < more.size(); ++item) {
        // A file is one recording session, or one sample of its subfolder's class.
        if (!own.job.subjects.empty() || (more.labels[item].empty() && !file.label.empty() && !more.has_series())) {
          const bool has_subject = !own.job.subjects.empty() && !own.job.subjects[item].empty();
          const std::string origin = has_subject ? "subject " + own.job.subjects[item] : "file " + own.job.path();
          items.origins.push_back(
              origins.try_emplace(origin, static_cast<std::uint32_t>(origins.size())).first->second);
        }
        std::string label = more.labels[item].empty() ? fallback : more.labels[item];
        more.has_series() ? items.add(std::move(more.signals[item]), std::move(more.names[item]), std::move(label))
                          : items.add(std::move(more.sequences[item]), std::move(more.names[item]), std::move(label));
      }
      items.groups.insert(items.groups.end(), more.groups.begin(), more.groups.end());
    }
    if (items.origins.size() != items.size()) items.origins.clear();
    if (!items.groups.empty() && items.groups.size() != items.size())
      throw input_error{first_file() + ": only some of the files have a column of groups"};
    return items;
  }

  void settle_residues(dataset& items) {
    const io::read_options& options = *options_;
    if (!options.fasta_by_file) shorten_headers(items.names);
    const bool are_named_proteins = std::ranges::all_of(
        parts_, [](const part& own) { return is_among(format_extension(own.job.file->path), {".faa", ".pep"}); });
    const bool has_strands = earlier_.items != nullptr ? earlier_.items->kind == sequence_kind::nucleotides
                             : options.both_strands
                                 ? true
                                 : !options.as_written && !are_named_proteins && io::are_nucleotides(items.sequences);
    std::vector<std::size_t> dropped(items.size());
    exec_->run(items.size(), [&](std::size_t item, std::size_t /*lane*/) {
      std::string& sequence = items.sequences[item];
      if (has_strands && !options.as_written) dropped[item] = io::normalize_nucleotides(sequence);
      if (sequence.size() > max_sequence_length / (has_strands ? 2 : 1)) refuse_long_item(items.names[item]);
      if (has_strands) io::append_reverse_complement(sequence, items.names[item]);
    });
    items.kind = has_strands ? sequence_kind::nucleotides : sequence_kind::bytes;
    notes_.add(first_file(), has_strands ? "nucleotides, on both strands" : "the letters as they stand");
    for (std::size_t item = 0; item < items.size(); ++item)
      notes_.add(items.names[item], dropped[item], "symbol", "dropped as gaps or unknown bases");
  }

  void settle_texts(dataset& items) {
    if (options_->characters && items.has_series())
      throw input_error{first_file() + " holds series, to which --characters does not apply"};
    if (options_->characters) {
      items.kind = sequence_kind::characters;
      exec_->run(items.size(), [&](std::size_t item, std::size_t /*lane*/) {
        characters_of(items.sequences[item], items.names[item]);
      });
    }
    const bool is_lone_file = parts_.size() == 1 && parts_.front().format == io::item_format::by_extension;
    if (is_lone_file && items.sequences.front().ends_with('\n') &&
        std::ranges::count(items.sequences.front(), '\n') == 1)
      notes_.add(first_file(), "its line end counts as a symbol; --format lines drops it");
  }

  [[nodiscard]] std::filesystem::perms permissions() const {
    std::filesystem::perms granted = std::filesystem::perms::all;
    std::set<std::filesystem::path> folders;
    for (const part& own : parts_) {
      granted &= own.permissions;
      folders.insert(own.folder);
    }
    return granted & granted_by_folders(folders);
  }

  void describe(const dataset& items) {
    std::vector<std::string> names(items.has_series() ? items.table.columns.size() : 0);
    for (std::size_t channel = 0; channel < names.size(); ++channel) names[channel] = items.channel_name(channel);
    if (!names.empty()) notes_.add(names.size() == 1 ? "channel" : "channels", listed(names));

    std::set<std::string, std::less<>> classes = earlier_.classes;
    classes.insert(items.labels.begin(), items.labels.end());
    std::map<std::string, std::string> spellings;
    for (const std::string& name : classes) {
      if (const auto [first, is_new] = spellings.try_emplace(lower_case(name), name); !is_new)
        notes_.add(in_quotes(name) + " beside " + in_quotes(first->second),
                   "classes that differ only in letter case stay apart");
    }
  }

  const executor_ref* exec_;
  const io::read_options* options_;
  precedent earlier_;
  std::vector<part> parts_;
  note_list notes_;
};

}  // namespace hyperlz::detail
