# ./run needs this program from both the x86-64 build and the Arm build.
add_executable(same_bits same_bits.c)
set_target_properties(same_bits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(same_bits PRIVATE elemtune_cli)
elemtune_test(same_bits COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/same_bits.sh $<TARGET_FILE:same_bits>
              LABELS unsanitized)
