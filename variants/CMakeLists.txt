# Each file of math/lists is compiled once for each ISA, and each file of scalar once.
include(${PROJECT_SOURCE_DIR}/cmake/KernelRevision.cmake)
file(GLOB scalar_lists CONFIGURE_DEPENDS scalar/*.c)
file(GLOB lane_lists CONFIGURE_DEPENDS math/lists/*.c)

set(kernel_objects)
set(kernel_list_rows)

function(add_kernel_lists isa sources)
  set(dirs ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${isa})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    set(name elt_kernels_${isa}_${stem})
    kernel_revision(revision ${source} ${dirs})
    add_library(${name} OBJECT ${source})
    target_include_directories(${name} PRIVATE ${dirs})
    target_compile_definitions(${name} PRIVATE KERNEL_LIST=${name} KERNEL_REVISION=${revision})
    target_compile_options(${name} PRIVATE -fno-math-errno ${ARGN})
    list(APPEND kernel_objects $<TARGET_OBJECTS:${name}>)
    string(APPEND kernel_list_rows "X(${name})\n")
  endforeach()
  set(kernel_objects ${kernel_objects} PARENT_SCOPE)
  set(kernel_list_rows ${kernel_list_rows} PARENT_SCOPE)
endfunction()

# The loops unroll by hand, and GCC interleaves the copies only with its first scheduling pass on.
set(lane_options -Wdouble-promotion -fno-tree-vectorize
    "$<$<C_COMPILER_ID:GNU>:-fschedule-insns$<SEMICOLON>-fsched-pressure>")

add_kernel_lists(scalar "${scalar_lists}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mf16c)
  add_kernel_lists(avx2 "${lane_lists}" ${lane_options} ${avx2})
  add_kernel_lists(avx512 "${lane_lists}" ${lane_options} ${avx2}
                   -mavx512f -mavx512dq -mavx512bw -mavx512vl)
endif()

file(CONFIGURE OUTPUT kernel_lists.inc CONTENT "${kernel_list_rows}")
set(ELEMTUNE_KERNEL_OBJECTS ${kernel_objects} PARENT_SCOPE)
