foreach(name agenda search store)
  elemtune_c_test(${name})
endforeach()

add_library(plugin_rivals MODULE rivals.c)
set_target_properties(plugin_rivals PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(tuner_script name)
  elemtune_test(tuner_${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
                $<TARGET_FILE:elemtune_command> $<TARGET_FILE:plugin_rivals> LABELS ${ARGN})
endfunction()

foreach(name crowd faults fleet formats hangs layering output pipes resume users workload)
  tuner_script(${name})
endforeach()
tuner_script(slurm long unsanitized)
