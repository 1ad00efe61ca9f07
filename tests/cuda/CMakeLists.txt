if(NOT ELEMTUNE_CUDA)
  return()
endif()

set(emulator emulator/emulator.c emulator/graph.c emulator/device_memory.c)

# The module again, with its kernels as host code. It is never installed.
add_cuda_module(elemtune_cuda_emulated CXX)
set_target_properties(elemtune_cuda_emulated PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_sources(elemtune_cuda_emulated PRIVATE ${emulator} emulator/host_kernels.c)
target_include_directories(elemtune_cuda_emulated BEFORE PRIVATE emulator)
target_compile_options(elemtune_cuda_emulated PRIVATE -O1 -fno-strict-aliasing -fno-math-errno
                       -Wno-unknown-pragmas -Wno-pass-failed $<$<COMPILE_LANGUAGE:CXX>:-Wdouble-promotion>)

set(emulated LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR})
elemtune_c_test(device_calls ENVIRONMENT ${emulated})
elemtune_c_test(device_casts ENVIRONMENT ${emulated})
elemtune_c_test(device_tensors ENVIRONMENT ${emulated})
elemtune_c_test(offloading ENVIRONMENT ${emulated})
elemtune_test(device_commands ENVIRONMENT ${emulated}
              COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/commands.sh $<TARGET_FILE:elemtune_command>)

# All ops share the loops, so the sanitizers need only one op with each layout of operands.
if(ELEMTUNE_SANITIZE)
  set(ops_for_loops abs,add,exp2,fill,imag_backward,less,sincos,tanh_backward,where)
endif()
set(as_plugin ELEMTUNE_PLUGINS=$<TARGET_FILE:elemtune_cuda_emulated>)
foreach(group accuracy faults gradients special_values)
  elemtune_test(device_kernels_${group} COMMAND test_kernels ${group} ENVIRONMENT ${as_plugin})
endforeach()
foreach(group independence loops)
  elemtune_test(device_kernels_${group} COMMAND test_kernels ${group} ${ops_for_loops} ENVIRONMENT ${as_plugin})
endforeach()

if(TARGET elemtune_cuda)
  # The module a third time: nvcc's own objects on the emulator, which interprets their PTX.
  file(GLOB sources CONFIGURE_DEPENDS ptx/*.c ${variants_dir}/cuda/*.c)
  add_library(elemtune_cuda_ptx MODULE ${sources} ${emulator})
  set_target_properties(elemtune_cuda_ptx PROPERTIES OUTPUT_NAME elemtune_cuda LINKER_LANGUAGE CXX
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ptx)
  target_sources(elemtune_cuda_ptx PRIVATE "$<FILTER:$<TARGET_OBJECTS:elemtune_cuda>,INCLUDE,/units/[^/]*$>")
  target_include_directories(elemtune_cuda_ptx PRIVATE emulator ${variants_dir} ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(elemtune_cuda_ptx elemtune_cuda compare_with_cpu)
  elemtune_test(device_ptx LABELS unsanitized ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/ptx
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/ptx.sh $<TARGET_FILE:elemtune_cuda> $<TARGET_FILE:compare_with_cpu>)

  elemtune_test(device_toolkit LABELS unsanitized
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/toolkit.sh ${PROJECT_SOURCE_DIR} ${CMAKE_CUDA_COMPILER})
  elemtune_test(device_code LABELS unsanitized
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/machine_code.sh $<TARGET_FILE:elemtune_cuda>)
  elemtune_test(device_example LABELS unsanitized
                COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/example.sh ${PROJECT_BINARY_DIR} ${CMAKE_CUDA_COMPILER})
endif()
