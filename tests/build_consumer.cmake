# Builds and runs a copy of tests/consumer, reaching hyperlz in the way that MODE names.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE "${WORK}")
file(COPY "${SOURCE}/tests/consumer" DESTINATION "${WORK}")

if(MODE STREQUAL "find_package")
  run("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${WORK}/installed")
  # The package must not remember where it was installed.
  file(RENAME "${WORK}/installed" "${WORK}/moved")
  set(location "-DCMAKE_PREFIX_PATH=${WORK}/moved")
elseif(MODE STREQUAL "fetch_content")
  file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/cmake" "${SOURCE}/include" DESTINATION "${WORK}/repository")
  set(git git -C "${WORK}/repository" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false)
  run(${git} init --quiet)
  run(${git} add .)
  run(${git} commit --quiet --message snapshot)
  set(location "-DHYPERLZ_GIT=file://${WORK}/repository")
else()
  set(location "-DHYPERLZ_SOURCE=${SOURCE}")
endif()

run("${CMAKE_COMMAND}" -S "${WORK}/consumer" -B "${WORK}/build" "${location}" "-DCMAKE_CXX_COMPILER=${CXX}"
    "-DCMAKE_CUDA_COMPILER=${NVCC}")
# The headers are the same whichever way they are reached, so the whole of them is compiled for one way.
set(program smallest)
if(MODE STREQUAL "find_package")
  set(program consumer)
endif()
run("${CMAKE_COMMAND}" --build "${WORK}/build" --target ${program})
run("${WORK}/build/${program}")

# An installed hyperlz::compiled must print what the headers do, in a project with CUDA and in one without.
if(MODE STREQUAL "find_package")
  execute_process(COMMAND "${WORK}/build/consumer" OUTPUT_VARIABLE expected)
  run("${CMAKE_COMMAND}" -S "${WORK}/consumer" -B "${WORK}/no_cuda" "${location}" "-DCMAKE_CXX_COMPILER=${CXX}"
      -DCMAKE_CUDA_COMPILER=)
  foreach(folder IN ITEMS build no_cuda)
    run("${CMAKE_COMMAND}" --build "${WORK}/${folder}" --target quick_consumer)
    execute_process(COMMAND "${WORK}/${folder}/quick_consumer" OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
    if(NOT printed STREQUAL expected)
      message(FATAL_ERROR "hyperlz::compiled printed '${printed}', and the headers '${expected}'")
    endif()
  endforeach()
endif()
