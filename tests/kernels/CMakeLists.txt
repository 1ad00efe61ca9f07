# One program, so that the kernels are linked once. main.c says how to run it on other targets.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(test_kernels ${sources})
set_target_properties(test_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_kernels PRIVATE elemtune_cli PkgConfig::CMOCKA)
target_compile_definitions(test_kernels PRIVATE "BUILT_ISAS=\"$<JOIN:${ELEMTUNE_ISAS},$<COMMA>>\"")

foreach(group accuracy coverage faults gradients independence loops special_values ties)
  elemtune_test(kernels_${group} COMMAND test_kernels ${group})
endforeach()
if(ELEMTUNE_ISAS MATCHES avx AND CMAKE_BUILD_TYPE STREQUAL Release)
  elemtune_test(kernels_inlining LABELS unsanitized
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/inlining.sh $<TARGET_FILE:elemtune>)
endif()
