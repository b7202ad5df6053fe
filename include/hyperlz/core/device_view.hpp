#pragma once

#include <concepts>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/matrix.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace hyperlz {
namespace detail {

/// The address in a `thrust::device_ptr`, or the pointer itself.
template <class Pointer>
auto raw_pointer(Pointer pointer) {
  if constexpr (std::is_pointer_v<Pointer>) {
    return pointer;
  } else {
    return pointer.get();
  }
}

}  // namespace detail

namespace gpu {

/// Contiguous elements in device memory: a `thrust::device_vector`, a `device_buffer`, or a span over either.
template <class T>
concept device_array = requires(T& array) {
  array.data();
  { array.size() } -> std::convertible_to<std::size_t>;
};

template <device_array Array>
using element_of = std::remove_pointer_t<decltype(detail::raw_pointer(std::declval<Array&>().data()))>;

/// A row-major view of device memory that someone else owns. Its type tells a call to leave its results there too.
template <class T>
class device_view {
 public:
  device_view() = default;
  explicit device_view(matrix_view<T> memory) : memory_{memory} {}
  device_view(T* data, std::size_t rows, std::size_t columns) : memory_{data, rows, columns} {}

  template <device_array Array>
  device_view(Array& values, std::size_t rows, std::size_t columns)
      : memory_{detail::raw_pointer(values.data()), rows, columns} {
    if (columns == 0 || rows <= values.size() / columns) return;
    throw input_error{std::to_string(values.size()) + " values are too few for a " + std::to_string(rows) + " by " +
                      std::to_string(columns) + " matrix"};
  }

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  device_view(device_view<Mutable> other) : memory_{other.raw()} {}

  [[nodiscard]] std::size_t rows() const { return memory_.rows(); }
  [[nodiscard]] std::size_t columns() const { return memory_.columns(); }

  /// For a kernel to index.
  [[nodiscard]] matrix_view<T> raw() const { return memory_; }

 private:
  matrix_view<T> memory_;
};

template <device_array Array>
device_view(Array&, std::size_t, std::size_t) -> device_view<element_of<Array>>;

}  // namespace gpu
}  // namespace hyperlz
