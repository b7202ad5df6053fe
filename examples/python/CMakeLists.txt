# The extension module. pip starts here; the main build adds this folder and shares its objects.
cmake_minimum_required(VERSION 4.4)

if(SKBUILD)
  project(hyperlz_python VERSION ${SKBUILD_PROJECT_VERSION} LANGUAGES CXX)
  # A source archive brings the rest of the repository in a folder.
  set(repository "${CMAKE_CURRENT_SOURCE_DIR}/repository")
  if(NOT EXISTS "${repository}")
    set(repository "${CMAKE_CURRENT_SOURCE_DIR}/../..")
  endif()
  include("${repository}/cmake/programs.cmake")
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
  # The build's requirements bring Eigen and zlib to machines that lack them.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND "/cmeel.prefix" OUTPUT_VARIABLE brought)
  list(APPEND CMAKE_SYSTEM_PREFIX_PATH ${brought})
  add_subdirectory("${repository}" hyperlz)
endif()
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)
if(NOT TARGET hyperlz::learn)
  message(FATAL_ERROR "The Python package needs Eigen 3.4 and zlib")
endif()

nanobind_add_module(hyperlz_python NOMINSIZE NB_SUPPRESS_WARNINGS
                    binding/call.cpp binding/clustering.cpp binding/datasets.cpp binding/job.cpp binding/learners.cpp
                    binding/lz.cpp binding/module.cpp binding/symbolizing.cpp)
set_target_properties(hyperlz_python PROPERTIES OUTPUT_NAME _core UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(hyperlz_python PRIVATE "${hyperlz_SOURCE_DIR}/examples")
target_compile_definitions(hyperlz_python PRIVATE HYPERLZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(hyperlz_python PRIVATE hyperlz::compiled hyperlz::learn hyperlz_warnings Python::NumPy)
# The interpreter may have loaded an older C++ library than the compiler's.
target_link_options(hyperlz_python PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

if(HYPERLZ_CUDA)
  target_sources(hyperlz_python PRIVATE binding/gpu.cu)
  target_link_libraries(hyperlz_python PRIVATE hyperlz::cuda)
else()
  target_sources(hyperlz_python PRIVATE binding/no_gpu.cpp)
endif()

if(SKBUILD)
  install(TARGETS hyperlz_python LIBRARY DESTINATION hyperlz)
else()
  # With PYTHONPATH=build/python, the package runs from the build folder.
  set(package "${PROJECT_BINARY_DIR}/python/hyperlz")
  set_target_properties(hyperlz_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/src/hyperlz" src/hyperlz/*.py)
  file(MAKE_DIRECTORY "${package}")
  foreach(source IN LISTS sources)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/src/hyperlz/${source}" "${package}/${source}" SYMBOLIC)
  endforeach()
endif()
