set(kernel_objects)
set(kernel_list_rows)
set(chain_rows)
set(math_list_rows)
set(reducer_rows)

file(GLOB scalar_lists CONFIGURE_DEPENDS scalar/*.c)
add_library(elemtune_scalar OBJECT ${scalar_lists})
target_include_directories(elemtune_scalar PRIVATE .)
target_compile_options(elemtune_scalar PRIVATE -fno-math-errno)
list(APPEND kernel_objects $<TARGET_OBJECTS:elemtune_scalar>)
foreach(source IN LISTS scalar_lists)
  cmake_path(GET source STEM stem)
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS KERNEL_LIST=elt_kernels_scalar_${stem})
  string(APPEND kernel_list_rows "X(elt_kernels_scalar_${stem})\n")
endforeach()

# The loops unroll by hand, and GCC interleaves the copies only with its first scheduling pass on.
# Its flatten does not reach math that is passed as a pointer, so the limits on inlining are raised.
# So is that on the structures that it keeps in registers, to a whole step's output: it copies a
# larger one through memory, which makes complex kernels up to ten times slower.
set(lane_options -fno-math-errno -Wdouble-promotion -fno-tree-vectorize)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND lane_options -fschedule-insns -fsched-pressure --param=max-inline-insns-single=2000
       --param=inline-unit-growth=10000 --param=sra-max-scalarization-size-Ospeed=1024)
endif()

# GCC 12 would build each integer constant in three instructions, which short calls feel.
set(avx2_options -mavx2 -mfma -mf16c $<$<C_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
set(avx512_options ${avx2_options} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(native_isas avx2 avx512)
  set(intrinsics <immintrin.h>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(native_isas neon)
  set(intrinsics <arm_neon.h>)
endif()
set(ELEMTUNE_ISAS "${native_isas}" CACHE STRING "The ISAs to build kernels for, besides scalar")

set(isas ${ELEMTUNE_ISAS})
if(ELEMTUNE_HOST_ONLY)
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
  if(NOT cpu_flags MATCHES avx512vl)
    list(REMOVE_ITEM isas avx512)
  endif()
  if(NOT cpu_flags MATCHES avx2)
    list(REMOVE_ITEM isas avx2)
  endif()
endif()

if(ELEMTUNE_SANITIZE) # optimising its hundred cases would take minutes
  set_source_files_properties(chain/f32.c chain/f64.c PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endif()

# The reductions interleave their terms in the source, which GCC's scheduling would undo, as would its
# moving each expression to where it is used.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(reducer_options -fno-schedule-insns -fno-tree-ter)
endif()

# add_reducers(ISA OPTIONS...): the reductions, which are written on lanes for the scalar ISA too.
macro(add_reducers isa)
  add_library(elemtune_${isa}_reducers OBJECT reduce/f32.c reduce/f64.c)
  kernel_revision(revision ${variants_dir}/reduce/reducers.h ${variants_dir}/${isa}/isa.h
                  ${variants_dir}/${isa}/wide_lanes.h)
  target_include_directories(elemtune_${isa}_reducers PRIVATE . ${isa})
  target_compile_options(elemtune_${isa}_reducers PRIVATE ${lane_options} ${reducer_options} ${ARGN})
  target_compile_definitions(elemtune_${isa}_reducers PRIVATE ISA_REDUCERS=elt_reducers_${isa}
                             REDUCERS_REVISION=${revision})
  list(APPEND kernel_objects $<TARGET_OBJECTS:elemtune_${isa}_reducers>)
  string(APPEND reducer_rows "X(elt_reducers_${isa}_f32)\nX(elt_reducers_${isa}_f64)\n")
endmacro()
add_reducers(scalar)

foreach(isa IN LISTS isas)
  if(NOT isa IN_LIST native_isas)
    message(FATAL_ERROR "ELEMTUNE_ISAS names '${isa}', but this target has: ${native_isas}")
  endif()
  add_library(elemtune_${isa} OBJECT chain/f32.c chain/f64.c)
  string(APPEND chain_rows "X(elt_kernels_${isa}_chain_f32)\nX(elt_kernels_${isa}_chain_f64)\n")
  add_kernel_units(elemtune_${isa} ${isa} math/emit.h)
  target_compile_options(elemtune_${isa} PRIVATE ${lane_options} ${${isa}_options})
  # Clang would turn a loop that stores zeros into memset, which is far slower on short arrays.
  target_compile_options(elemtune_${isa} PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-builtin-memset>)
  # Reading the intrinsics would take longer than compiling most units.
  target_precompile_headers(elemtune_${isa} PRIVATE ${intrinsics})
  list(APPEND kernel_objects $<TARGET_OBJECTS:elemtune_${isa}>)
  string(APPEND kernel_list_rows "${list_rows}")
  string(REPLACE <isa> ${isa} rows "${math_rows}")
  string(APPEND math_list_rows "${rows}")
  add_reducers(${isa} ${${isa}_options})
endforeach()
foreach(isa IN LISTS native_isas)
  set(ELEMTUNE_LANE_OPTIONS_${isa} ${lane_options} ${${isa}_options} PARENT_SCOPE)
endforeach()
set(ELEMTUNE_BUILT_ISAS ${isas} PARENT_SCOPE)

# The tuner compiles formulas against these headers. A hash of them, and of the code that writes a
# formula out, is part of each key in the kernel store.
file(GLOB_RECURSE formula_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h)
list(FILTER formula_headers EXCLUDE REGEX "^(cuda|reduce|scalar|math/narrow|math/exceptions)/")
if(ELEMTUNE_BUILD_COMMAND)
  foreach(header IN LISTS formula_headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/elemtune/variants/${folder})
  endforeach()
endif()
list(TRANSFORM formula_headers PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(writers parts.c source.c library.c)
list(TRANSFORM writers PREPEND ${PROJECT_SOURCE_DIR}/tuner/formulas/)
kernel_revision(revision ${formula_headers} ${writers})
set(ELEMTUNE_FORMULA_REVISION ${revision} PARENT_SCOPE)

file(CONFIGURE OUTPUT kernel_lists.inc CONTENT "${kernel_list_rows}")
file(CONFIGURE OUTPUT math_lists.inc CONTENT "${math_list_rows}")
file(CONFIGURE OUTPUT reducers.inc CONTENT "${reducer_rows}")
file(CONFIGURE OUTPUT chains.inc CONTENT "${chain_rows}")
set(ELEMTUNE_KERNEL_OBJECTS ${kernel_objects} PARENT_SCOPE)
