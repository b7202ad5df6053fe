#pragma once

#include <cstddef>
#include <hyperlz/io/detail/text.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::detail {

/// What readers have to say. Notes that differ only in their place and count make one line, so that no kind of note
/// hides another.
class note_list {
 public:
  void add(const std::string& place, const std::string& remark) { add({place, "", remark, 1, 0}); }

  /// Such as "a.csv: 3 missing values, interpolated". A count of 0 makes no note.
  void add(const std::string& place, std::size_t count, const std::string& noun, const std::string& fate) {
    if (count != 0) add({place, noun, fate, 1, count});
  }

  void add(const note_list& others) {
    for (const note& each : others.notes_) add(each);
  }

  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> text;
    for (const note& each : notes_) {
      text.push_back(each.place + (each.places > 1 ? " and " + counted(each.places - 1, "other") : "") + ": " +
                     (each.noun.empty() ? "" : counted(each.count, each.noun) + ", ") + each.remark);
    }
    return text;
  }

 private:
  struct note {
    std::string place;
    std::string noun;
    std::string remark;
    std::size_t places;
    std::size_t count;
  };

  void add(const note& more) {
    const auto [kind, is_new] = kinds_.try_emplace({more.noun, more.remark}, notes_.size());
    if (is_new) return notes_.push_back(more);
    notes_[kind->second].places += more.places;
    notes_[kind->second].count += more.count;
  }

  std::vector<note> notes_;
  std::map<std::pair<std::string, std::string>, std::size_t> kinds_;
};

}  // namespace hyperlz::detail
