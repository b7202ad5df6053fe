# The parts of hyperlz that need another library. This file is read in the source tree and by the installed
# package alike, so each part is resolved on the machine that uses it. A part is hyperlz::NAME if its
# libraries are found; hyperlz_NAME_NEEDS names them.

macro(hyperlz_add_component name found needs)
  set(hyperlz_${name}_NEEDS "${needs}")
  if(${found} AND NOT TARGET hyperlz::${name})
    add_library(hyperlz::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(hyperlz::${name} INTERFACE hyperlz::hyperlz ${ARGN})
  endif()
endmacro()

find_package(ZLIB QUIET)
hyperlz_add_component(io ZLIB_FOUND "zlib" ZLIB::ZLIB)

# Without libarchive, xz, bzip2 and zstd files are refused by name.
find_package(LibArchive QUIET)
if(TARGET hyperlz::io AND LibArchive_FOUND)
  target_link_libraries(hyperlz::io INTERFACE LibArchive::LibArchive)
  target_compile_definitions(hyperlz::io INTERFACE HYPERLZ_HAS_LIBARCHIVE)
endif()

# Without simdjson, JSON Lines are refused by name.
find_package(simdjson QUIET)
if(TARGET hyperlz::io AND TARGET simdjson::simdjson)
  target_link_libraries(hyperlz::io INTERFACE simdjson::simdjson)
  target_compile_definitions(hyperlz::io INTERFACE HYPERLZ_HAS_SIMDJSON)
endif()

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(ZLIB_FOUND AND TARGET Eigen3::Eigen)
  set(hyperlz_can_learn TRUE)
endif()
hyperlz_add_component(learn hyperlz_can_learn "Eigen 3.4 and zlib" hyperlz::io Eigen3::Eigen)

# Looking for MPI takes seconds, so a consumer who wants it names it.
if(HYPERLZ_MPI OR "mpi" IN_LIST hyperlz_FIND_COMPONENTS)
  set(MPI_CXX_SKIP_MPICXX TRUE)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
hyperlz_add_component(mpi MPI_CXX_FOUND "MPI" MPI::MPI_CXX)

find_package(GSL QUIET)
hyperlz_add_component(gsl GSL_FOUND "the GNU Scientific Library" GSL::gsl)

find_path(HYPERLZ_LIBLBFGS_INCLUDE_DIR lbfgs.h)
find_library(HYPERLZ_LIBLBFGS_LIBRARY lbfgs)
hyperlz_add_component(liblbfgs HYPERLZ_LIBLBFGS_LIBRARY "libLBFGS" "${HYPERLZ_LIBLBFGS_LIBRARY}")
if(TARGET hyperlz::liblbfgs)
  target_include_directories(hyperlz::liblbfgs INTERFACE "${HYPERLZ_LIBLBFGS_INCLUDE_DIR}")
endif()

# nvcc brings its own runtime, CUB and Thrust, so the consumer need only enable the CUDA language.
if(NOT TARGET hyperlz::cuda)
  hyperlz_add_component(cuda TRUE "the CUDA language")
  target_compile_features(hyperlz::cuda INTERFACE "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>")
endif()
