# All but main and the commands is a library, so that tests can link it.
file(GLOB for_kernels CONFIGURE_DEPENDS kernel/*.c)
add_library(elemtune_cli STATIC measuring.c options.c reports.c ${for_kernels})
target_link_libraries(elemtune_cli PUBLIC elemtune_gate elemtune_tuner)

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
list(TRANSFORM commands REPLACE ".*/(.*)\\.c" "X(\\1)\n" OUTPUT_VARIABLE rows)
string(JOIN "" rows ${rows})
file(CONFIGURE OUTPUT commands.inc CONTENT "${rows}")

add_executable(elemtune_command main.c ${commands})
# The run paths lead to the CUDA module.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_lib)
set_target_properties(elemtune_command PROPERTIES OUTPUT_NAME elemtune BUILD_RPATH $ORIGIN/../lib
                                                  INSTALL_RPATH $ORIGIN/${to_lib})
target_include_directories(elemtune_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(elemtune_command PRIVATE elemtune_cli)
add_dependencies(elemtune_command elemtune_generator)
