# Objects are kept by their paths within the checkout, so the test that builds a clone need not compile them again.
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    foreach(language C CXX)
        if(NOT CMAKE_${language}_COMPILER_LAUNCHER)
            set(CMAKE_${language}_COMPILER_LAUNCHER env CCACHE_DIR=${PROJECT_BINARY_DIR}/ccache CCACHE_MAXSIZE=200M
                CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1 ${CCACHE_PROGRAM})
        endif()
    endforeach()
endif()
