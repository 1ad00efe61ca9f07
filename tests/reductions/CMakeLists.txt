elemtune_c_test(reduction_calls)
elemtune_c_test(reduction_formulas)
elemtune_c_test(reduction_layouts)
elemtune_test(reduction_accuracy COMMAND elemtune_command verify --samples 20000
              --op sum,mean,dot,max,min,logsumexp,softmax,log_softmax,rms_norm,layer_norm)
elemtune_test(reduction_example LABELS unsanitized
              COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/example.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
elemtune_test(reduction_commands LABELS unsanitized COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh
              $<TARGET_FILE:elemtune_command> $<TARGET_FILE:elemtune>)
