cmake_minimum_required(VERSION 3.21)
project(link_example LANGUAGES C)

# Point CMAKE_PREFIX_PATH at an installation, or at elemtune's build folder.
find_package(elemtune REQUIRED)

add_executable(link_example main.c)
target_link_libraries(link_example PRIVATE elemtune::elemtune)
