#pragma once

#include <stdexcept>
#include <string>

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

/// An accelerator failed.
struct device_error : error {
  device_error(const std::string& message, bool ran_out) : error{message}, is_out_of_memory{ran_out} {}

  bool is_out_of_memory;
};

/// A progress callback asked to stop.
struct cancelled : error {
  cancelled() : error{"cancelled"} {}
};

}  // namespace hyperlz
