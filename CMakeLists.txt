cmake_minimum_required(VERSION 3.21)
project(elemtune VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Elementwise math kernels, tuned on the machine that runs them")

option(ELEMTUNE_BUILD_COMMAND "Build the elemtune command" ${PROJECT_IS_TOP_LEVEL})
option(ELEMTUNE_BUILD_TESTS "Build the tests" ${ELEMTUNE_BUILD_COMMAND})
option(ELEMTUNE_WERROR "Treat compiler warnings as errors" OFF)
set(ELEMTUNE_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(variants)
add_subdirectory(runtime)
if(ELEMTUNE_BUILD_COMMAND)
  enable_language(CXX)
  add_subdirectory(bench)
  add_subdirectory(tuner)
endif()
if(ELEMTUNE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
