# Every installed file finds the others by a relative path, so an installation can be moved.
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isobench)

install(TARGETS isobench_algorithms EXPORT isobench)
install(DIRECTORY algorithms/include/ harness/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT isobench NAMESPACE isobench:: FILE isobenchConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(isobenchConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/isobenchConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN isobench_openmp_runtime " " openmp_runtime)
configure_file(${packaging}/isobench.pc.in isobench.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/isobench.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT ISOBENCH_HARNESS)
    return()
endif()

install(TARGETS isobench)
install(PROGRAMS ${PROJECT_BINARY_DIR}/lib/isobench/worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/isobench)
install(FILES ${PROJECT_BINARY_DIR}/lib/isobench/worker.o DESTINATION ${CMAKE_INSTALL_LIBDIR}/isobench)
install(FILES LICENSE TYPE DOC RENAME copyright) # where Debian looks for it
install(FILES ${packaging}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME isobench)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/campaign.sh scripts/campaign.sbatch DESTINATION ${CMAKE_INSTALL_DATADIR}/isobench)

# The man page is made from the program's own help, so the program must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
    install(CODE "execute_process(COMMAND bash [[${packaging}/man-page.sh]] [[$<TARGET_FILE:isobench>]]
                                  [[${PROJECT_BINARY_DIR}/isobench.1]] COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${PROJECT_BINARY_DIR}/isobench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The isobench project")
set(CPACK_PACKAGE_DESCRIPTION
    "Checks that implementations of game-map algorithms give the same answers, and\nmeasures their time and memory. Includes libisobench and its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev, g++, ccache, cmake, make, git") # to build plug-ins, and for ab
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "parallel, valgrind, linux-perf")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
