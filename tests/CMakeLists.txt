find_package(doctest REQUIRED)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_support INTERFACE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_support INTERFACE hyperlz::compiled hyperlz::io hyperlz_warnings doctest::doctest)

# The library comes optimized, and the tests' own code compiles sooner this way.
add_compile_options("$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>")

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC test_support)

add_custom_target(unit_tests)

function(hyperlz_add_test name main)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE ${main})
  # Reading the headers takes longer than the rest, so a program's files are compiled as one.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS unit)
  add_dependencies(unit_tests ${name}_test)
endfunction()

hyperlz_add_test(exec test_main exec/thread_pool_test.cpp exec/unoptimized.cpp)
set_source_files_properties(exec/unoptimized.cpp PROPERTIES COMPILE_OPTIONS -O0)
hyperlz_add_test(lz test_main lz/complexity_test.cpp lz/distance_matrix_test.cpp lz/divergence_test.cpp lz/near_pairs_test.cpp)
hyperlz_add_test(searchers test_main lz/searchers_test.cpp)
hyperlz_add_test(cluster test_main cluster/hscm_test.cpp cluster/anneal_test.cpp)
hyperlz_add_test(io test_main io/read_sequences_test.cpp io/read_numbers_test.cpp io/write_test.cpp)
hyperlz_add_test(optim test_main optim/quasi_newton_test.cpp)
target_link_libraries(optim_test PRIVATE hyperlz_adapters)

if(TARGET hyperlz::learn)
  hyperlz_add_test(learn test_main learn/learn_test.cpp learn/alphabets_test.cpp)
  target_link_libraries(learn_test PRIVATE hyperlz::learn)
  target_compile_definitions(learn_test PRIVATE HYPERLZ_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/learn")
endif()

if(HYPERLZ_BUILD_CLI)
  hyperlz_add_test(cli test_main cli/lz_commands_test.cpp cli/learning_commands_test.cpp cli/long_runs_test.cpp)
  target_compile_definitions(cli_test PRIVATE HYPERLZ_COMMAND="$<TARGET_FILE:hyperlz_cli>")
  add_dependencies(cli_test hyperlz_cli)
endif()

if(HYPERLZ_BUILD_PYTHON)
  add_test(NAME python COMMAND "${Python_EXECUTABLE}" -m pytest -q -p no:cacheprovider "${PROJECT_SOURCE_DIR}/examples/python")
  set_tests_properties(python PROPERTIES TIMEOUT 900 ENVIRONMENT_MODIFICATION
                       "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
endif()

if(TARGET hyperlz::mpi AND MPIEXEC_EXECUTABLE)
  # Open MPI's settings for more ranks than cores, and for containers that run as root.
  set(mpi_settings OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
                   OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1)
  add_executable(mpi_test exec/mpi_ranks_test.cpp)
  target_link_libraries(mpi_test PRIVATE test_support hyperlz::mpi)
  add_test(NAME mpi COMMAND "${MPIEXEC_EXECUTABLE}" -n 3 $<TARGET_FILE:mpi_test>)
  set_tests_properties(mpi PROPERTIES ENVIRONMENT "${mpi_settings}" TIMEOUT 300)
  if(HYPERLZ_BUILD_CLI)
    target_compile_definitions(cli_test PRIVATE HYPERLZ_MPIEXEC="${MPIEXEC_EXECUTABLE}")
    add_dependencies(cli_test hyperlz_mpi_cli)
    set_tests_properties(cli PROPERTIES ENVIRONMENT "${mpi_settings}")
  endif()
endif()

if(HYPERLZ_CUDA)
  find_package(CUDAToolkit REQUIRED)
  add_library(gpu_test_main STATIC gpu_main.cpp)
  target_link_libraries(gpu_test_main PUBLIC test_support hyperlz::cuda PRIVATE CUDA::cudart_static)
  hyperlz_add_test(gpu gpu_test_main lz/searchers_test.cu lz/device_data_test.cu cluster/hscm_test.cu cluster/anneal_test.cu)
endif()

# Objects of two GCCs cannot share -flto, so both halves go through the one that nvcc uses.
if(HYPERLZ_CUDA AND CMAKE_CUDA_HOST_COMPILER_ID STREQUAL GNU)
  add_test(NAME one_definition
           COMMAND "${CMAKE_COMMAND}" "-DCXX=${CMAKE_CUDA_HOST_LINK_LAUNCHER}" "-DNVCC=${CMAKE_CUDA_COMPILER}"
                   "-DINCLUDES=$<TARGET_PROPERTY:io_test,INCLUDE_DIRECTORIES>"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/one_definition.cmake")
endif()

set(number 0)
foreach(concept IN ITEMS executor distance searcher quasi_newton)
  math(EXPR number "${number} + 1")
  add_test(NAME wrong_policy.${concept}
           COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -DHYPERLZ_COMPILED -DPOLICY=${number} "-I${PROJECT_SOURCE_DIR}/include"
                   "${CMAKE_CURRENT_SOURCE_DIR}/wrong_policy.cpp")
  set_tests_properties(wrong_policy.${concept} PROPERTIES
                       PASS_REGULAR_EXPRESSION "(satisfaction of |does not satisfy |because |concept hyperlz::)[^ a-z]*${concept}"
                       FAIL_REGULAR_EXPRESSION " error: .* error: ")
endforeach()

add_test(NAME cpu_fallback
         COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/cpu_fallback"
                 "-DCXX=${CMAKE_CXX_COMPILER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/cpu_fallback.cmake")

# nvcc is slow, so only the first of these uses it.
set(nvcc "$<$<BOOL:${HYPERLZ_CUDA}>:${CMAKE_CUDA_COMPILER}>")
foreach(mode IN ITEMS find_package fetch_content add_subdirectory)
  add_test(NAME consumer.${mode}
           COMMAND "${CMAKE_COMMAND}" -DMODE=${mode} "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
                   "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${mode}" "-DCXX=${CMAKE_CXX_COMPILER}" "-DNVCC=${nvcc}"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/build_consumer.cmake")
  set(nvcc "")
endforeach()
set_tests_properties(consumer.find_package PROPERTIES COST 100) # the longest starts first
