#pragma once

#include <cstddef>
#include <hyperlz/learn/encoder.hpp>
#include <hyperlz/lz/automatic.hpp>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "convert.hpp"
#include "numpy.hpp"

namespace hyperlz::python {

/// Rows, and perhaps columns, as views of the Python objects that it keeps. Symbols are copied only where a `str` has
/// narrower characters than another.
class host_items {
 public:
  /// Each side is a tuple of `str`, of `bytes`, or of arrays whose last axis is dense. One with two axes is several
  /// items.
  explicit host_items(nb::tuple sides) : owners_{std::move(sides)} {
    std::vector<std::vector<piece>> all;
    for (const nb::handle side : owners_) {
      all.emplace_back().reserve(nb::len(side));
      for (const nb::handle part : side) add(part, all.back());
    }
    for (const std::vector<piece>& side : all) {
      sides_.push_back(width_ == 1   ? list_of<char>(side)
                       : width_ == 2 ? list_of<char16_t>(side)
                                     : list_of<char32_t>(side));
    }
  }

  [[nodiscard]] const sequence_list& rows() const { return sides_.front(); }
  [[nodiscard]] const sequence_list* columns() const { return sides_.size() > 1 ? &sides_.back() : nullptr; }
  [[nodiscard]] std::size_t row_count() const { return size_of(sides_.front()); }
  [[nodiscard]] std::size_t column_count() const { return size_of(sides_.back()); }

  [[nodiscard]] double indexing_seconds() const { return automatic::seconds_to_index(symbols_); }

  [[nodiscard]] double pair_seconds() const {
    double row_seconds = 0;
    std::visit(
        [&](const auto& list) {
          for (const auto& item : list) row_seconds += automatic::seconds_to_count(item.size());
        },
        sides_.back());
    return row_seconds * static_cast<double>(row_count()) + indexing_seconds();
  }

 private:
  struct piece {
    const void* symbols;
    std::size_t length;
    std::size_t width;
  };

  static std::size_t size_of(const sequence_list& side) {
    return std::visit([](const auto& list) { return list.size(); }, side);
  }

  void add(nb::handle part, std::vector<piece>& side) {
    const auto take = [&, this](const void* symbols, Py_ssize_t length, Py_ssize_t width) {
      side.push_back({symbols, static_cast<std::size_t>(length), static_cast<std::size_t>(width)});
      width_ = std::max(width_, side.back().width);
      symbols_ += side.back().length;
    };
    PyObject* object = part.ptr();
    if (nb::isinstance<nb::bytes>(part)) return take(PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object), 1);
    if (nb::isinstance<nb::str>(part))
      return take(PyUnicode_DATA(object), PyUnicode_GET_LENGTH(object), PyUnicode_KIND(object));
    PyArrayObject* array = as_array(part);
    if (array == nullptr) throw nb::type_error("the items changed while they were being read");
    if (PyArray_NDIM(array) == 1) return take(PyArray_DATA(array), PyArray_DIM(array, 0), PyArray_ITEMSIZE(array));
    for (npy_intp row = 0; row < PyArray_DIM(array, 0); ++row)
      take(PyArray_GETPTR2(array, row, 0), PyArray_DIM(array, 1), PyArray_ITEMSIZE(array));
  }

  template <symbol Symbol>
  sequence_list list_of(const std::vector<piece>& side) {
    std::vector<std::basic_string_view<Symbol>> list;
    list.reserve(side.size());
    for (const auto& [symbols, length, width] : side) {
      if (width == sizeof(Symbol)) {
        list.emplace_back(static_cast<const Symbol*>(symbols), length);
        continue;
      }
      const auto copy = std::make_shared_for_overwrite<Symbol[]>(length);  // NOLINT(*-avoid-c-arrays)
      const auto widen = [&](const auto* from) {
        std::transform(from, from + length, copy.get(), [](auto code) { return static_cast<Symbol>(code); });
      };
      width == 1 ? widen(static_cast<const Py_UCS1*>(symbols)) : widen(static_cast<const Py_UCS2*>(symbols));
      list.emplace_back(copy.get(), length);
      widened_.push_back(copy);
    }
    return list;
  }

  nb::tuple owners_;
  std::vector<std::shared_ptr<const void>> widened_;
  std::vector<sequence_list> sides_;
  std::size_t width_ = 1;
  std::size_t symbols_ = 0;
};

}  // namespace hyperlz::python
