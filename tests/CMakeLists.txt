pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# No test may read or write the user's own tables or cache.
set(test_environment XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/no-data
                     XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
                     XDG_DATA_DIRS=${CMAKE_CURRENT_BINARY_DIR}/no-data)

# Labels: "long" keeps a test out of the quick set, and "unsanitized" out of the sanitizers' run.
function(elemtune_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS;ENVIRONMENT")
  list(GET arg_COMMAND 0 program)
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77
                       ENVIRONMENT "${test_environment};${arg_ENVIRONMENT}")
  # CTest puts our own programs in the emulator, but a script would start them bare.
  if(CMAKE_CROSSCOMPILING AND NOT TARGET ${program})
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# A cmocka program from NAME.c and any SOURCES, linked with all of the project's internals.
function(elemtune_c_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LABELS;ENVIRONMENT")
  add_executable(test_${name} ${name}.c ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${name} PRIVATE elemtune_cli PkgConfig::CMOCKA)
  elemtune_test(${name} COMMAND test_${name} LABELS ${arg_LABELS} ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area IN LISTS areas)
  cmake_path(GET area PARENT_PATH area)
  add_subdirectory(${area})
endforeach()
