# Builds each example against an installed libisobench, or against a checkout with -DISOBENCH_SOURCE=PATH.
cmake_minimum_required(VERSION 3.21)
project(isobench_examples LANGUAGES C)

if(ISOBENCH_SOURCE)
    include(FetchContent)
    FetchContent_Declare(isobench SOURCE_DIR ${ISOBENCH_SOURCE})
    FetchContent_MakeAvailable(isobench)
elseif(NOT TARGET isobench::isobench)
    find_package(isobench 0.2 REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name}_example ${source})
    target_link_libraries(${name}_example PRIVATE isobench::isobench)
endforeach()
