# A downstream project. Copy this folder anywhere and configure it with -DCMAKE_PREFIX_PATH=<install prefix>,
# or with -DHYPERLZ_GIT=<repository> or -DHYPERLZ_SOURCE=<folder> to use hyperlz without installing it.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()

if(HYPERLZ_GIT)
  include(FetchContent)
  FetchContent_Declare(hyperlz GIT_REPOSITORY "${HYPERLZ_GIT}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(hyperlz)
elseif(HYPERLZ_SOURCE)
  add_subdirectory("${HYPERLZ_SOURCE}" hyperlz)
else()
  find_package(hyperlz REQUIRED)
endif()

add_executable(smallest smallest.cpp)
target_link_libraries(smallest PRIVATE hyperlz::hyperlz)

# The same sources with the headers alone, and with the objects that were compiled beforehand.
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE hyperlz::hyperlz)
add_executable(quick_consumer EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(quick_consumer PRIVATE hyperlz::compiled)

foreach(program IN ITEMS consumer quick_consumer)
  if(CMAKE_CUDA_COMPILER AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13.0)
    target_sources(${program} PRIVATE second_opinion.cu)
    target_link_libraries(${program} PRIVATE hyperlz::cuda)
  else()
    target_sources(${program} PRIVATE second_opinion.cpp)
  endif()
endforeach()
