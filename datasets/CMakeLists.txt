file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(isobench_datasets STATIC ${sources})
# The packed resource holds what the library prepares, in another layout.
target_include_directories(isobench_datasets PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR}/algorithms)
target_compile_definitions(isobench_datasets PUBLIC _GNU_SOURCE)
target_link_libraries(isobench_datasets
    PUBLIC isobench::isobench PkgConfig::GLIB PkgConfig::YAJL PNG::PNG ZLIB::ZLIB
    PRIVATE PkgConfig::CAIRO PkgConfig::QHULL PkgConfig::ZSTD ${CSV_LIBRARY})
isobench_compile_options(isobench_datasets)
