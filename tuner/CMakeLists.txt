elemtune_layer(tuner PUBLIC elemtune_cells elemtune_verify)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE include_from_bin)
set_property(SOURCE compile/compile.c PROPERTY COMPILE_DEFINITIONS
             INCLUDE_FROM_BIN="${include_from_bin}" SOURCE_INCLUDE="${PROJECT_SOURCE_DIR}/include")
set_property(SOURCE formulas/parts.c PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR})
