# Each script builds its own kernels, as a project outside the tree would.
foreach(name bad_descriptions building commands faults harnesses pruning resume serving tutorial
        variables with_make)
  elemtune_test(tunable_${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh
                $<TARGET_FILE:elemtune_command> ${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(tunable_building tunable_serving tunable_tutorial tunable_with_make
                     PROPERTIES LABELS unsanitized)

if(ELEMTUNE_CUDA)
  elemtune_test(tunable_cuda ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:elemtune_cuda_emulated>
                LABELS unsanitized COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/cuda.sh
                $<TARGET_FILE:elemtune_command> ${PROJECT_BINARY_DIR} $<$<TARGET_EXISTS:elemtune_cuda>:${CMAKE_CUDA_COMPILER}>)
endif()

elemtune_c_test(tunable_decisions)
