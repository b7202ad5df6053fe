# hyperlz::compiled: the `_impl` headers and the usual instantiations, built once. Each part that it holds has a macro,
# under which the public headers leave that part's definitions out.

set(hyperlz_sources "${CMAKE_CURRENT_LIST_DIR}/compiled")

function(hyperlz_add_archive name macro)
  list(TRANSFORM ARGN PREPEND "${hyperlz_sources}/")
  add_library(hyperlz_${name} STATIC ${ARGN})
  set_target_properties(hyperlz_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
  target_compile_definitions(hyperlz_${name} PUBLIC ${macro} PRIVATE HYPERLZ_BUILDING_COMPILED)
  target_link_libraries(hyperlz_${name} PUBLIC hyperlz
                        PRIVATE "$<BUILD_LOCAL_INTERFACE:$<TARGET_NAME_IF_EXISTS:hyperlz_warnings>>")
  # As part of another project, it is built only if something links it.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT HYPERLZ_INSTALL)
    set_target_properties(hyperlz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

hyperlz_add_archive(compiled_cpu HYPERLZ_COMPILED automaton.cpp suffix.cpp matrix.cpp objective.cpp anneal.cpp search.cpp)
foreach(part IN ITEMS io learn)
  if(TARGET hyperlz::${part})
    string(TOUPPER ${part} macro)
    target_sources(hyperlz_compiled_cpu PRIVATE "${hyperlz_sources}/${part}.cpp")
    target_compile_definitions(hyperlz_compiled_cpu PUBLIC HYPERLZ_COMPILED_${macro})
    target_link_libraries(hyperlz_compiled_cpu PRIVATE "$<BUILD_LOCAL_INTERFACE:hyperlz::${part}>")
  endif()
endforeach()

add_library(hyperlz_compiled INTERFACE)
add_library(hyperlz::compiled ALIAS hyperlz_compiled)
set_target_properties(hyperlz_compiled PROPERTIES EXPORT_NAME compiled)
target_link_libraries(hyperlz_compiled INTERFACE hyperlz_compiled_cpu)
set(hyperlz_compiled_targets hyperlz_compiled hyperlz_compiled_cpu)

# The kernels have an archive of their own, which only a project that enables CUDA links.
if(CMAKE_CUDA_COMPILER_LOADED AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13.0)
  hyperlz_add_archive(compiled_cuda HYPERLZ_COMPILED_CUDA searchers.cu clustering.cu)
  target_compile_features(hyperlz_compiled_cuda PUBLIC cuda_std_20)
  target_link_libraries(hyperlz_compiled_cuda PUBLIC hyperlz_compiled_cpu)
  target_link_libraries(hyperlz_compiled INTERFACE
                        "$<$<VERSION_GREATER_EQUAL:$<CUDA_COMPILER_VERSION>,13.0>:$<TARGET_NAME:hyperlz_compiled_cuda>>")
  list(APPEND hyperlz_compiled_targets hyperlz_compiled_cuda)
endif()
