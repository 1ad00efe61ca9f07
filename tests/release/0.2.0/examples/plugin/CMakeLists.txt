cmake_minimum_required(VERSION 3.21)
project(plugin_example LANGUAGES C)

find_package(elemtune REQUIRED)

# A plugin needs only the headers. Its AVX2 functions carry their own target attribute, so the
# module loads on any x86-64 CPU.
add_library(example MODULE plugin.c c32.c rsqrt.c sigmoid.c)
target_link_libraries(example PRIVATE elemtune::headers m)
target_compile_options(example PRIVATE -O2 -ffp-contract=off)
set_target_properties(example PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)

add_executable(use_plugin use_plugin.c)
target_link_libraries(use_plugin PRIVATE elemtune::elemtune)
