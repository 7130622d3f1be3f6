file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     system/*.c system/*.cpp model/*.c worker/*.c check/*.c results/*.c measure/*.c report/*.c problems/*.c cli/*.c)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
isobench_embed_assets(${CMAKE_CURRENT_BINARY_DIR}/assets.c)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
# All that a plug-in meets in a worker: the runtimes of C, C++, OpenMP and our own sanitizers, and the timing loop.
set(runtimes ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtimes INCLUDE REGEX "^(a|ub)san$")
list(TRANSFORM runtimes PREPEND -l)
list(APPEND runtimes $<TARGET_SONAME_FILE:benchmark::benchmark> -l:libstdc++.so.6 ${isobench_openmp_runtime} -lm)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/isobench)
file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
add_custom_target(isobench_build_info
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_facts.c
            -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
            "-DFLAGS=${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} -ffp-contract=off" -DLIBRARY=${library_folder}
            -DHEADERS=${include_folder} "-DRUNTIMES=${runtimes}" -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake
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

# worker.o is the worker with all its libraries, and with no name left that a plug-in could meet. A source plug-in is
# linked with it; all other variants run in the program `worker`. Callgrind finds isobench_counted_* by name.
foreach(name glib-2.0 pcre2-8 yajl_s png16 z zstd csv qhullstatic_r)
    find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
    list(APPEND archives ${${name}_ARCHIVE})
endforeach()
add_library(isobench_worker_main OBJECT worker_main.c)
target_link_libraries(isobench_worker_main PRIVATE isobench_harness)
isobench_compile_options(isobench_worker_main)
target_compile_options(isobench_datasets PUBLIC -ffunction-sections -fdata-sections)
set(worker ${PROJECT_BINARY_DIR}/lib/isobench/worker)
set(offered malloc calloc realloc posix_memalign aligned_alloc memalign free)
list(TRANSFORM offered PREPEND --undefined= OUTPUT_VARIABLE roots)
list(TRANSFORM offered PREPEND --keep-global-symbol=)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/isobench)
add_custom_command(OUTPUT ${worker} ${worker}.o
    COMMAND ${CMAKE_LINKER} -r -d --gc-sections --force-group-allocation --undefined=main ${roots} -o whole.o
            $<TARGET_OBJECTS:isobench_worker_main> $<TARGET_FILE:isobench_harness> $<TARGET_FILE:isobench_datasets>
            $<TARGET_FILE:isobench_algorithms> ${archives}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --redefine-sym main=__wrap_main --keep-global-symbol=__wrap_main ${offered}
            --keep-global-symbol=isobench_counted_* whole.o ${worker}.o
    COMMAND ${CMAKE_C_COMPILER} ${worker}.o -Wl,--wrap=main,--gc-sections,--export-dynamic-symbol=isobench_registry ${runtimes}
            -o ${worker}
    DEPENDS isobench_worker_main $<TARGET_OBJECTS:isobench_worker_main> isobench_harness isobench_datasets
            isobench_algorithms
    VERBATIM)
add_custom_target(isobench_worker DEPENDS ${worker})
add_dependencies(isobench isobench_worker)

# One folder of headers for plug-ins, as in an installation.
file(GLOB headers CONFIGURE_DEPENDS include/isobench/*.h ${PROJECT_SOURCE_DIR}/algorithms/include/isobench/*.h)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/isobench)
foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME name)
    file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/isobench/${name} SYMBOLIC)
endforeach()

if(ISOBENCH_PEERS)
    add_subdirectory(peers)
endif()
