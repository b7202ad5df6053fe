# How the project's own programs are compiled. None of it reaches a consumer.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "hyperlz is developed on GCC 16 and needs 13 at least, not ${CMAKE_CXX_COMPILER_VERSION}")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/choose_cuda.cmake")

option(HYPERLZ_WERROR "Treat warnings as errors" OFF)
add_library(hyperlz_warnings INTERFACE)
target_compile_options(hyperlz_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# Clang objects to doctest's __COUNTER__.
target_compile_options(hyperlz_warnings INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-c2y-extensions>")
if(HYPERLZ_WERROR)
  target_compile_options(hyperlz_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
