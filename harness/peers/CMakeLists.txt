# PROBLEM-LIBRARY*.cpp is a plug-in, built if its library is present. The program finds it by that name.
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)
find_path(BOOST_GRAPH_INCLUDE_DIR boost/graph/compressed_sparse_row_graph.hpp)
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
find_path(DETOUR_INCLUDE_DIR DetourNavMeshQuery.h PATH_SUFFIXES recastnavigation)
find_library(DETOUR_LIBRARY Detour)
find_package(OpenMP REQUIRED COMPONENTS CXX)

set(nanoflann_headers ${NANOFLANN_INCLUDE_DIR})
set(boost_headers ${BOOST_GRAPH_INCLUDE_DIR})
set(opencv_headers ${OPENCV_INCLUDE_DIR})
set(opencv_libraries ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
set(detour_headers ${DETOUR_INCLUDE_DIR})
set(detour_libraries ${DETOUR_LIBRARY})

set(nanoflann_main_header nanoflann.hpp)
set(boost_main_header boost/version.hpp)
set(opencv_main_header opencv2/imgproc.hpp)
set(detour_main_header DetourNavMeshQuery.h)
set(folder ${PROJECT_BINARY_DIR}/lib/isobench/peers)

# Sets NAME_compiles. It asks the compiler again only after a change to the peer, its library or the compiler.
function(check_peer name source library)
    file(MD5 ${source} source_hash)
    file(TIMESTAMP ${${library}_headers}/${${library}_main_header} installed)
    set(key "${source_hash} ${${library}_headers} ${installed} ${CMAKE_CXX_COMPILER_VERSION}")
    if(NOT "${${name}_checked}" STREQUAL key)
        separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${OpenMP_CXX_FLAGS}")
        execute_process(COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER} ${flags}
                                -std=c++${CMAKE_CXX_STANDARD} -fsyntax-only -I${PROJECT_BINARY_DIR}/include
                                -I${${library}_headers} ${source}
                        WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
                        RESULT_VARIABLE status ERROR_FILE ${CMAKE_CURRENT_BINARY_DIR}/${name}.log)
        string(COMPARE EQUAL "${status}" 0 compiles)
        set(${name}_compiles ${compiles} CACHE INTERNAL "")
        set(${name}_checked "${key}" CACHE INTERNAL "")
    endif()
endfunction()

add_custom_target(peers)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    string(REGEX REPLACE "^[^-]*-([^-]*).*" "\\1" library ${name})
    if("${${library}_headers};${${library}_libraries}" MATCHES "NOTFOUND")
        message(STATUS "Peer ${name} is left out: ${library} is not installed")
        continue()
    endif()
    check_peer(${name} ${source} ${library})
    if(NOT ${name}_compiles)
        message(WARNING "Peer ${name} is left out: it does not compile with the ${library} in ${${library}_headers}. "
                        "The errors are in ${CMAKE_CURRENT_BINARY_DIR}/${name}.log")
        file(REMOVE ${folder}/${name}.so)
        continue()
    endif()
    add_library(${name} MODULE ${source})
    set_target_properties(${name} PROPERTIES
        PREFIX "" CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${folder})
    target_include_directories(${name} SYSTEM PRIVATE ${${library}_headers})
    target_link_libraries(${name} PRIVATE isobench::isobench OpenMP::OpenMP_CXX ${${library}_libraries})
    target_compile_options(${name} PRIVATE -fno-math-errno) # as libisobench is built
    isobench_compile_options(${name})
    add_dependencies(peers ${name})
    install(TARGETS ${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/isobench/peers COMPONENT peers)
endforeach()
