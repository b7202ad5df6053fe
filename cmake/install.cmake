include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/hyperlz")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/hyperlzConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_package_config_file(cmake/hyperlzConfig.cmake.in hyperlzConfig.cmake INSTALL_DESTINATION "${package_dir}"
                              PATH_VARS CMAKE_INSTALL_LIBDIR NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)

install(DIRECTORY include/hyperlz TYPE INCLUDE)
install(TARGETS hyperlz EXPORT hyperlzTargets)
install(EXPORT hyperlzTargets NAMESPACE hyperlz:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/hyperlzConfig.cmake" "${PROJECT_BINARY_DIR}/hyperlzConfigVersion.cmake"
              cmake/components.cmake DESTINATION "${package_dir}")

# The archives are optional, so that the headers can be installed without building anything.
if(HYPERLZ_BUILD_COMPILED)
  install(TARGETS ${hyperlz_compiled_targets} EXPORT hyperlzCompiled OPTIONAL)
  install(EXPORT hyperlzCompiled NAMESPACE hyperlz:: DESTINATION "${package_dir}")
endif()
