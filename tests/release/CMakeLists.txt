if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})

# The ISAs for which this build must have every kernel.
set(isas scalar)
if(NOT ELEMTUNE_ONLY)
  list(APPEND isas ${ELEMTUNE_ISAS})
endif()
list(JOIN isas , isas)

foreach(version 0.1.0 0.2.0)
  elemtune_test(release_files_${version} COMMAND sh ${here}/files.sh ${here}/${version}
                $<TARGET_FILE:elemtune_command> $<TARGET_FILE:probe> ${isas} LABELS unsanitized)
endforeach()
elemtune_test(release_programs COMMAND sh ${here}/programs.sh ${here}/0.2.0 ${PROJECT_BINARY_DIR}
              $<TARGET_FILE:elemtune_command> LABELS unsanitized)
