# How the project's own programs are compiled. None of it reaches a consumer.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(NOT DEFINED HYPERLZ_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(has_cuda ON)
endif()
option(HYPERLZ_CUDA "Build the GPU programs" ${has_cuda})
option(HYPERLZ_WERROR "Treat warnings as errors" OFF)

if(HYPERLZ_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # This machine's GPUs; with none, Hopper, and PTX that any GPU since Turing can compile.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
    string(REPLACE "." "" capabilities "${capabilities}")
    list(REMOVE_DUPLICATES capabilities)
    if(NOT capabilities)
      set(capabilities 75-virtual 90-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${capabilities}" CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.0)
    message(WARNING "hyperlz needs CUDA 13 or later, not ${CMAKE_CUDA_COMPILER_VERSION}: building for the CPU only")
    set(HYPERLZ_CUDA OFF)
  endif()
endif()

add_library(hyperlz_warnings INTERFACE)
target_compile_options(hyperlz_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wconversion;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# GCC 12 sees overlaps in std::string that are not there.
target_compile_options(hyperlz_warnings INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
                                                  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-restrict>")
# Recent Clangs object to doctest's __COUNTER__, and to the inside of libstdc++ 12's stable_sort.
target_compile_options(hyperlz_warnings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-unknown-warning-option;-Wno-c2y-extensions;-Wno-deprecated-declarations>")
if(HYPERLZ_WERROR)
  target_compile_options(hyperlz_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
