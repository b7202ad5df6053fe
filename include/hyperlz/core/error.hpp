#pragma once

#include <stdexcept>

namespace hyperlz {

/// The base of every exception that the library throws, `std::bad_alloc` aside.
struct error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An argument or a file is malformed.
struct input_error : error {
  using error::error;
};

/// The input is well formed but passes a documented limit of size.
struct limit_error : error {
  using error::error;
};

/// A file could not be read or written.
struct io_error : error {
  using error::error;
};

/// A progress callback asked to stop.
struct cancelled : error {
  cancelled() : error{"cancelled"} {}
};

}  // namespace hyperlz
