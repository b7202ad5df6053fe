find_package(CLI11 REQUIRED)
if(NOT TARGET hyperlz::learn)
  message(FATAL_ERROR "The hyperlz command needs ${hyperlz_learn_NEEDS}; or set HYPERLZ_BUILD_CLI=OFF")
endif()

add_library(hyperlz_commands STATIC command_line.cpp choose_engine.cpp cpu_engine.cpp session.cpp pair_job.cpp
                                    complexity_command.cpp lz_commands.cpp near_commands.cpp cluster_command.cpp point_inputs.cpp
                                    classify_command.cpp evaluation.cpp predict_command.cpp)
# One file for all of them compiles the headers once.
set_target_properties(hyperlz_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(hyperlz_commands PUBLIC ..)
target_compile_definitions(hyperlz_commands PRIVATE HYPERLZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(hyperlz_commands PUBLIC hyperlz::compiled hyperlz::learn hyperlz_warnings PRIVATE CLI11::CLI11)

if(HYPERLZ_CUDA)
  target_sources(hyperlz_commands PRIVATE gpu_engine.cu)
  target_link_libraries(hyperlz_commands PRIVATE hyperlz::cuda)
else()
  target_sources(hyperlz_commands PRIVATE no_gpu_engine.cpp)
endif()

function(hyperlz_add_command target name source)
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_link_libraries(${target} PRIVATE hyperlz_commands ${ARGN})
  install(TARGETS ${target})
endfunction()

hyperlz_add_command(hyperlz_cli hyperlz main.cpp)
if(TARGET hyperlz::mpi)
  hyperlz_add_command(hyperlz_mpi_cli hyperlz-mpi mpi_main.cpp hyperlz::mpi)
endif()
