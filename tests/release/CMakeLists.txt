if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(release ${here}/0.1.0)

target_compile_options(elemtune_runtime PRIVATE -g) # abidiff reads the structs from it
elemtune_test(release_abi COMMAND sh ${here}/abi.sh ${release} $<TARGET_FILE:elemtune>
              LABELS unsanitized)
elemtune_test(release_programs COMMAND sh ${here}/programs.sh ${release} $<TARGET_FILE_DIR:elemtune>
              $<TARGET_FILE:elemtune_command> ${PROJECT_SOURCE_DIR}/include LABELS unsanitized)
foreach(version 0.1.0 0.2.0)
  elemtune_test(release_files_${version} COMMAND sh ${here}/files.sh ${here}/${version}
                $<TARGET_FILE:elemtune_command> $<TARGET_FILE:probe> LABELS unsanitized)
endforeach()
