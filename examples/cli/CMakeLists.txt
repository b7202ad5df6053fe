find_package(CLI11 REQUIRED)

add_executable(hyperlz_cli main.cpp choose_engine.cpp cpu_engine.cpp files.cpp lz_commands.cpp)
set_target_properties(hyperlz_cli PROPERTIES OUTPUT_NAME hyperlz RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_compile_definitions(hyperlz_cli PRIVATE HYPERLZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(hyperlz_cli PRIVATE hyperlz::io hyperlz_warnings CLI11::CLI11)

if(HYPERLZ_CUDA)
  target_sources(hyperlz_cli PRIVATE gpu_engine.cu)
  target_link_libraries(hyperlz_cli PRIVATE hyperlz::cuda)
else()
  target_sources(hyperlz_cli PRIVATE no_gpu_engine.cpp)
endif()

install(TARGETS hyperlz_cli)
