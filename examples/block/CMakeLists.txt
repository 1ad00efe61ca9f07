cmake_minimum_required(VERSION 3.21)
project(block C)
find_package(elemtune REQUIRED)

add_executable(block main.c loops.c)
set_source_files_properties(loops.c PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffast-math")
target_link_libraries(block PRIVATE elemtune::elemtune m)
