# Each file of math/lists is compiled once for each ISA, and each file of scalar once.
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
# Its flatten does not reach math that is passed as a pointer, so the limit on inlining is raised.
set(lane_options -Wdouble-promotion -fno-tree-vectorize)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND lane_options -fschedule-insns -fsched-pressure --param=max-inline-insns-single=2000)
endif()

# GCC 12 would build each integer constant in three instructions, which short calls feel.
set(avx2_options -mavx2 -mfma -mf16c $<$<C_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
set(avx512_options ${avx2_options} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(native_isas avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(native_isas neon)
endif()
set(ELEMTUNE_ISAS "${native_isas}" CACHE STRING "The ISAs to build kernels for, besides scalar")

add_kernel_lists(scalar "${scalar_lists}")
foreach(isa IN LISTS ELEMTUNE_ISAS)
  if(NOT isa IN_LIST native_isas)
    message(FATAL_ERROR "ELEMTUNE_ISAS names '${isa}', but this target has: ${native_isas}")
  endif()
  add_kernel_lists(${isa} "${lane_lists}" ${lane_options} ${${isa}_options})
endforeach()

file(CONFIGURE OUTPUT kernel_lists.inc CONTENT "${kernel_list_rows}")
set(ELEMTUNE_KERNEL_OBJECTS ${kernel_objects} PARENT_SCOPE)
