# Also a project by itself, which scripts/platforms.sh builds for other platforms.
cmake_minimum_required(VERSION 3.21)
project(isobench_portable_tests LANGUAGES C)

if(NOT TARGET isobench::isobench)
    add_subdirectory(../.. isobench)
    add_subdirectory(../../examples/library examples)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM family)
    add_executable(portable_${family} ${source})
    target_link_libraries(portable_${family} PRIVATE isobench::isobench)
    isobench_compile_options(portable_${family})
    add_test(NAME portable_${family} COMMAND portable_${family})
endforeach()
