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

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE hyperlz::hyperlz)
if(CMAKE_CUDA_COMPILER AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13.0)
  target_sources(consumer PRIVATE second_opinion.cu)
  target_link_libraries(consumer PRIVATE hyperlz::cuda)
else()
  target_sources(consumer PRIVATE second_opinion.cpp)
endif()
