file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     system/*.c system/*.cpp model/*.c worker/*.c check/*.c results/*.c measure/*.c report/*.c problems/*.c cli/*.c)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
isobench_embed_assets(${CMAKE_CURRENT_BINARY_DIR}/assets.c)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
file(RELATIVE_PATH peer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/isobench/peers)
file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
add_custom_target(isobench_build_info
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_facts.c
            -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
            "-DFLAGS=${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} -ffp-contract=off" -DPEERS=${peer_folder}
            -DHEADERS=${include_folder} -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake
    BYPRODUCTS build_facts.c VERBATIM)

# Everything but main, so that tests can link it.
add_library(isobench_harness STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.c
    ${CMAKE_CURRENT_BINARY_DIR}/build_facts.c)
add_dependencies(isobench_harness isobench_build_info)
target_link_libraries(isobench_harness PUBLIC isobench_datasets OpenMP::OpenMP_C PkgConfig::HWLOC benchmark::benchmark)
isobench_compile_options(isobench_harness)

add_executable(isobench main.c)
set_target_properties(isobench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(isobench PRIVATE isobench_harness)
isobench_compile_options(isobench)
# Callgrind finds these by name, in a stripped program too.
target_link_options(isobench PRIVATE LINKER:--export-dynamic-symbol=isobench_counted_*)

if(ISOBENCH_PEERS)
    add_subdirectory(peers)
endif()
