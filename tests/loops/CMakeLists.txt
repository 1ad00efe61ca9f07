elemtune_c_test(vector_functions SOURCES flushing_fault.c)

# These compile programs as a user would, against the build folder's packages.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(flushing_fault.c PROPERTIES COMPILE_OPTIONS -mavx)
  foreach(name stand_in plain_loops loops_toolchains)
    elemtune_test(${name} COMMAND sh ${here}/${name}.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} LABELS unsanitized)
  endforeach()
endif()
