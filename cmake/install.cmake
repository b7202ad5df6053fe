include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/hyperlz")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/hyperlzConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/hyperlz TYPE INCLUDE)
install(TARGETS hyperlz EXPORT hyperlzTargets)
install(EXPORT hyperlzTargets NAMESPACE hyperlz:: DESTINATION "${package_dir}")
install(FILES cmake/hyperlzConfig.cmake cmake/components.cmake "${PROJECT_BINARY_DIR}/hyperlzConfigVersion.cmake"
        DESTINATION "${package_dir}")
