file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(isobench_algorithms STATIC ${sources})
add_library(isobench::isobench ALIAS isobench_algorithms)
set_target_properties(isobench_algorithms PROPERTIES
    OUTPUT_NAME isobench EXPORT_NAME isobench POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(isobench_algorithms
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
isobench_compile_options(isobench_algorithms)
if(UNIX)
    target_link_libraries(isobench_algorithms PUBLIC m)
    target_compile_options(isobench_algorithms PRIVATE -fno-math-errno)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC would move points and boxes in and out of vector registers, which lengthens the search's critical path.
    set_source_files_properties(walkable/tile_index.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

if(ISOBENCH_OPENMP)
    find_package(OpenMP COMPONENTS C)
    if(OpenMP_C_FOUND)
        # An installation names the runtime that it was compiled for, as a game may use another compiler, or no C at all.
        # Every Linux compiler finds GCC's by name.
        list(TRANSFORM OpenMP_C_LIBRARIES REPLACE ".*/lib(gomp|pthread)\\.[^/]*$" "-l\\1" OUTPUT_VARIABLE runtime)
        target_link_libraries(isobench_algorithms
            PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_C> INTERFACE "$<INSTALL_INTERFACE:${runtime}>")
        set(isobench_openmp_runtime ${runtime} PARENT_SCOPE)
    endif()
endif()
