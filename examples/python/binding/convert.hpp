#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <format>
#include <hyperlz/core/matrix.hpp>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Arguments from Python, and results for it.
namespace hyperlz::python {

namespace nb = nanobind;

[[noreturn]] inline void refuse(std::string_view name, std::string_view wanted, nb::handle given) {
  throw input_error{std::format("{} must be {}, not {}", name, wanted, nb::repr(given).c_str())};
}

template <class T>
  requires std::is_arithmetic_v<T>
T number_from(nb::handle given, std::string_view name) {
  T value{};
  if (nb::try_cast(given, value)) return value;
  refuse(name,
         std::same_as<T, bool> ? "True or False"
         : std::integral<T>    ? "a whole number that is not negative"
                               : "a number",
         given);
}

/// `spellings` are in the order of the enumeration. An underscore may stand for a hyphen.
template <class Choice>
Choice choice_from(nb::handle given, std::string_view name, std::span<const std::string_view> spellings) {
  std::string word;
  nb::try_cast(given, word);
  std::ranges::replace(word, '_', '-');
  if (const auto found = std::ranges::find(spellings, word); found != spellings.end())
    return static_cast<Choice>(found - spellings.begin());
  std::string all;
  for (const std::string_view spelling : spellings)
    all += std::format("{}'{}'", all.empty() ? "one of " : ", ", spelling);
  refuse(name, all, given);
}

/// Bytes that are no UTF-8, as in a file's name, survive the way there and back.
inline nb::str to_text(std::string_view bytes) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "surrogateescape"));
}

inline std::string bytes_from(nb::handle text) {
  const nb::bytes bytes{nb::isinstance<nb::str>(text) ? text.attr("encode")("utf-8", "surrogateescape")
                                                      : nb::borrow(text)};
  return {bytes.c_str(), bytes.size()};
}

inline nb::list to_texts(std::span<const std::string> all) {
  nb::list texts;
  // Labels come in runs, which can share one object.
  for (std::size_t at = 0; at < all.size(); ++at)
    at != 0 && all[at] == all[at - 1] ? texts.append(texts[at - 1]) : texts.append(to_text(all[at]));
  return texts;
}

inline std::vector<std::string> strings_from(nb::handle texts) {
  std::vector<std::string> all;
  for (const nb::handle text : texts) all.push_back(bytes_from(text));
  return all;
}

/// A Python object that owns `owner`.
template <std::movable Owner>
nb::capsule keep(Owner owner) {
  return {new Owner{std::move(owner)}, [](void* kept) noexcept { delete static_cast<Owner*>(kept); }};
}

/// An array over `data`, which keeps `owner`. Counts, labels and indexes are signed, as NumPy's users expect.
template <class T, std::movable Owner>
nb::object to_numpy(Owner owner, T* data, std::initializer_list<std::size_t> shape) {
  using element = std::conditional_t<std::same_as<T, std::uint32_t>, std::int32_t, T>;
  return nb::ndarray<nb::numpy, element>{data, shape, keep(std::move(owner))}.cast();
}

template <class T>
nb::object to_numpy(matrix<T> values) {
  const matrix_view<T> view = values.view();
  return to_numpy(std::move(values), view.data(), {view.rows(), view.columns()});
}

template <class T>
nb::object to_numpy(std::vector<T> values) {
  const std::span<T> view{values};
  return to_numpy(std::move(values), view.data(), {view.size()});
}

using any_array = nb::ndarray<nb::ro>;

template <class T>
using host_vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using host_matrix = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>& array) {
  return {array.data(), array.size()};
}

/// Of an array with two axes, of which the last is dense, in host or device memory.
template <class T, class Array>
matrix_view<T> view_of(const Array& array) {
  if (!array.is_valid()) return {};
  const auto stride = array.shape(0) > 1 ? static_cast<std::size_t>(array.stride(0)) : array.shape(1);
  return {static_cast<T*>(array.data()), array.shape(0), array.shape(1), stride};
}

}  // namespace hyperlz::python
