# What `cmake --install` puts in place, and the two Debian packages that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS minikafka COMPONENT program)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
set(completion ${PROJECT_BINARY_DIR}/completion.bash)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:minikafka>\" --completion
                              OUTPUT_FILE \"${completion}\" COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT program)
install(FILES ${completion} RENAME minikafka
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/minikafka)
write_basic_package_version_file(minikafka-config-version.cmake COMPATIBILITY SameMinorVersion)
set_target_properties(minikafka_client PROPERTIES EXPORT_NAME client)
set_target_properties(minikafka_common PROPERTIES EXPORT_NAME common)
install(TARGETS minikafka_client minikafka_common EXPORT minikafka-targets
        ARCHIVE COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY client/include/ common/include/ TYPE INCLUDE COMPONENT library)
install(EXPORT minikafka-targets NAMESPACE minikafka:: DESTINATION ${package_folder} COMPONENT library)
install(FILES cmake/minikafka-config.cmake ${PROJECT_BINARY_DIR}/minikafka-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The minikafka project")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME minikafka)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The broker, the lessons and the client commands, in one program.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libminikafka-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
    "pkgconf, libfmt-dev, libisal-dev, zlib1g-dev, liblz4-dev, libzstd-dev, libsnappy-dev")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The producer, the consumer and the admin client, for C++20 and CMake.")
include(CPack)
