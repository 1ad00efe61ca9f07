# Each script builds its own sweeps, as a project outside the tree would.
function(sweep_script name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "WITH;LABELS;ENVIRONMENT")
  elemtune_test(sweep_${name} LABELS ${arg_LABELS} ENVIRONMENT ${arg_ENVIRONMENT}
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:elemtune_command>
                        ${PROJECT_BINARY_DIR} ${arg_WITH})
endfunction()

sweep_script(arguments LABELS unsanitized)
sweep_script(domain)
sweep_script(edits LABELS unsanitized)
sweep_script(many LABELS unsanitized)
sweep_script(outcomes)
sweep_script(plot)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  elemtune_test(sweep_example LABELS unsanitized
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/example.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()
if(TARGET elemtune_cuda)
  sweep_script(cuda WITH ${CMAKE_CUDA_COMPILER} LABELS unsanitized
               ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:elemtune_cuda_emulated>)
endif()
