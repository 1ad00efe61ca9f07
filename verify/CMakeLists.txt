pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
find_library(MPC_LIBRARY mpc REQUIRED)
elemtune_layer(verify PUBLIC elemtune_measure ${MPC_LIBRARY} PkgConfig::MPFR)
target_sources(elemtune_verify PRIVATE $<TARGET_OBJECTS:elemtune_vector_classes>
               $<TARGET_OBJECTS:elemtune_accurate_functions> $<TARGET_OBJECTS:elemtune_reproducible_functions>)

add_executable(find_exceptions EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/exceptions/main.c)
target_link_libraries(find_exceptions PRIVATE elemtune_verify)
add_executable(find_reversals EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/monotonic/main.c)
target_link_libraries(find_reversals PRIVATE elemtune_verify)
target_compile_options(find_reversals PRIVATE -O3 -march=native)
add_executable(compare_with_cpu EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/gpu/compare_with_cpu.c)
target_link_libraries(compare_with_cpu PRIVATE elemtune_verify)
set_target_properties(compare_with_cpu PROPERTIES BUILD_RPATH $ORIGIN/../lib) # for the CUDA module
