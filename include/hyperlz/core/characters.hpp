#pragma once

#include <iconv.h>

#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <memory>
#include <string>
#include <string_view>

namespace hyperlz {

/// The code points of UTF-8 text. Throws `input_error`, which names the text by `name`, if it is not UTF-8.
inline std::u32string characters_of(std::string_view text, const std::string& name) {
  static_assert(sizeof(wchar_t) == sizeof(char32_t));
  thread_local const std::shared_ptr<void> decoder{::iconv_open("WCHAR_T", "UTF-8"), ::iconv_close};
  std::u32string characters(text.size(), 0);
  char* from = const_cast<char*>(text.data());  // iconv only reads it
  char* to = reinterpret_cast<char*>(characters.data());
  std::size_t unread = text.size();
  std::size_t room = characters.size() * sizeof(char32_t);
  ::iconv(decoder.get(), &from, &unread, &to, &room);
  if (unread != 0) throw input_error{name + ": byte " + std::to_string(text.size() - unread + 1) + " is not UTF-8"};
  characters.resize(characters.size() - room / sizeof(char32_t));
  return characters;
}

}  // namespace hyperlz
