#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/journal.hpp>
#include <hyperlz/io/write_npy.hpp>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz::io {

/// A matrix that grows on disk, in `OUTPUT.partial.npy`, and survives a kill. The journal holds a digest of each
/// block, which is checked on resuming, so nothing needs to be flushed and a torn write is only done again.
template <class Number>
class partial_matrix {
 public:
  partial_matrix(const std::filesystem::path& output, std::uint64_t fingerprint, std::size_t rows, std::size_t columns)
      : partial_matrix{journal::lock{output}, output, fingerprint, {{0, rows}, {0, columns}}} {}

  [[nodiscard]] const journal& progress() const { return journal_; }

  void take(const tile& block, matrix_view<const Number> values) {
    digest sum;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      sum.add(values.row(row));
      file_.write({reinterpret_cast<const char*>(values.row(row).data()), values.row(row).size_bytes()},
                  offset_of(block.rows.begin + row, block.columns.begin));
    }
    journal_.add(block, std::to_string(sum.value()));
  }

  /// A row of the finished matrix.
  void read_row(std::size_t row, std::span<Number> out) const {
    file_.check(file_.read({reinterpret_cast<char*>(out.data()), out.size_bytes()}, offset_of(row, 0)));
  }

  /// Calls `use(values)` with the finished matrix, mapped from its file.
  template <std::invocable<matrix_view<const Number>> Use>
  void read(const Use& use) const {
    const auto size = static_cast<std::size_t>(offset_of(whole_.rows.end, 0));
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.number(), 0);
    file_.check(address != MAP_FAILED);
    const auto unmap = [size](char* bytes) { ::munmap(bytes, size); };
    const std::unique_ptr<char, decltype(unmap)> mapping{static_cast<char*>(address), unmap};
    use(matrix_view{reinterpret_cast<const Number*>(mapping.get() + preamble_.size()), whole_.rows.end,
                    whole_.columns.end});
  }

  /// Makes the finished matrix the output, as a .npy file.
  void commit() {
    file_.sync();
    file_.close();
    file_.check(::rename(path_.c_str(), target_.path.c_str()) == 0);
    journal_.remove();
  }

  /// For when the output has been written in another format.
  void discard() const {
    std::filesystem::remove(path_);
    journal_.remove();
  }

 private:
  partial_matrix(journal::lock held, const std::filesystem::path& output, std::uint64_t fingerprint, const tile& whole)
      : target_{output},
        whole_{whole},
        preamble_{npy_preamble<Number>(std::to_string(whole.rows.end) + ", " + std::to_string(whole.columns.end))},
        path_{journal::path_for(output) += ".npy"},
        file_{target_.open(path_, O_RDWR | O_CREAT), path_.string()},
        journal_{std::move(held), fingerprint, [this](const tile& block, std::string_view saved) {
                   return whole_.contains(block) && saved == digest_on_disk(block);
                 }} {
    if (journal_.finished().empty()) file_.check(::ftruncate(file_.number(), 0) == 0);
    file_.write(preamble_, 0);
  }

  [[nodiscard]] ::off_t offset_of(std::size_t row, std::size_t column) const {
    return static_cast<::off_t>(preamble_.size() + (row * whole_.columns.end + column) * sizeof(Number));
  }

  [[nodiscard]] std::string digest_on_disk(const tile& block) const {
    digest sum;
    std::vector<Number> values(block.columns.size());
    for (std::size_t row = block.rows.begin; row < block.rows.end; ++row) {
      if (!file_.read({reinterpret_cast<char*>(values.data()), values.size() * sizeof(Number)},
                      offset_of(row, block.columns.begin)))
        return "missing";
      sum.add(std::span<const Number>{values});
    }
    return std::to_string(sum.value());
  }

  detail::replaced_file target_;
  tile whole_;
  std::string preamble_;
  std::filesystem::path path_;
  detail::descriptor file_;
  journal journal_;
};

}  // namespace hyperlz::io
