# Finds the lists of kernels in variants/math (see rows.h there), and writes a unit for each list
# and dtype: a few lines of C that every ISA compiles.
include(${CMAKE_CURRENT_LIST_DIR}/KernelRevision.cmake)

set(variants_dir ${PROJECT_SOURCE_DIR}/variants)
set(units_dir ${PROJECT_BINARY_DIR}/units)

# A list's family is the first word of its name. Each family has these targets:
#                    dtype:lane bits:precision:codec:shapes:how the rows are emitted
set(targets_of_REAL    f32:32:24:native:real:ROWS f64:64:53:native:real:ROWS
                       bf16:32:8:bf16:real:GENERIC f16:32:11:f16:real:GENERIC)
set(targets_of_NARROW  bf16:32:8:bf16:real:ROWS f16:32:11:f16:real:ROWS)
set(targets_of_COMPLEX c64:64:24:complex_widened:complex:ROWS c128:64:53:complex_native:complex:ROWS)
set(targets_of_PARTS   c64:32:24:complex_native:complex:ROWS c128:64:53:complex_native:complex:ROWS)
set(targets_of_BITS    all:64:53:native:fields:CELLS)

# write_unit(FAMILY NAME HEADER TARGET) also adds the unit to `units` and to its group, which is
# the units of one family and dtype.
function(write_unit family name header target)
  string(REPLACE ":" ";" target ${target})
  list(POP_FRONT target dtype lane_bits precision codec shapes emit)
  if(emit STREQUAL GENERIC AND DEFINED header_of_NARROW_${name})
    return()
  endif()
  string(TOLOWER ${family}_${dtype} group)
  string(TOLOWER ${name} op)
  set(unit ${op}_${group})

  set(headers math/shapes/${shapes}.h ${header})
  set(no_exceptions "")
  if(precision LESS 24 AND math/exceptions/${op}.h IN_LIST math_headers)
    list(APPEND headers math/exceptions/${op}.h)
  elseif(precision LESS 24)
    set(no_exceptions "#define EXCEPTIONS_${name}(X)\n")
  endif()
  list(TRANSFORM headers PREPEND ${variants_dir}/ OUTPUT_VARIABLE files)
  kernel_revision(revision ${files} ${variants_dir}/math/codec/${codec}.h)
  list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" includes ${headers})
  set(rows ${family}_${name}_KERNELS)
  if(emit STREQUAL CELLS)
    string(APPEND rows ", ${family}_${name}_CELLS")
  endif()
  file(CONFIGURE OUTPUT ${units_dir}/${unit}.c @ONLY CONTENT [[
#define LANE_BITS @lane_bits@
#define PRECISION @precision@
#define CODEC "math/codec/@codec@.h"
@no_exceptions@@includes@#include EMITTER
EMIT_@emit@(@unit@, @revision@, @rows@)
]])
  if(emit STREQUAL ROWS AND precision GREATER_EQUAL 24) # formulas compute in no narrower dtype
    set(math_rows "${math_rows}X(elt_kernels_<isa>_${unit}, ${group}, \"${header}\", ${rows})\n" PARENT_SCOPE)
  endif()
  set(units ${units} ${unit} PARENT_SCOPE)
  set(groups ${groups} ${group} PARENT_SCOPE)
  set(group_${group} "${group_${group}}#include \"${unit}.c\" /* NOLINT */\n" PARENT_SCOPE)
endfunction()

function(write_units)
  file(GLOB_RECURSE math_headers RELATIVE ${variants_dir} CONFIGURE_DEPENDS ${variants_dir}/math/*.h)
  foreach(header IN LISTS math_headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${variants_dir}/${header})
    file(READ ${variants_dir}/${header} text)
    string(REGEX MATCHALL "#define [A-Z0-9_]+_KERNELS\\(X\\)" found "${text}")
    list(TRANSFORM found REPLACE "#define (.*)_KERNELS.*" "\\1")
    foreach(list IN LISTS found)
      list(APPEND lists ${list})
      set(header_of_${list} ${header})
    endforeach()
  endforeach()

  string(TOUPPER "${ELEMTUNE_ONLY}" only)
  foreach(list IN LISTS lists)
    string(REGEX MATCH "^([A-Z]+)_(.*)" list ${list})
    set(family ${CMAKE_MATCH_1})
    set(name ${CMAKE_MATCH_2})
    if(NOT DEFINED targets_of_${family})
      message(FATAL_ERROR "${header_of_${list}}: ${list}_KERNELS does not start with a family's name")
    endif()
    if(NOT only OR name IN_LIST only)
      foreach(target IN LISTS targets_of_${family})
        write_unit(${family} ${name} ${header_of_${list}} ${target})
      endforeach()
    endif()
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    # The loops' names are already declared when the second op's math is read.
    file(CONFIGURE OUTPUT ${units_dir}/${group}.c CONTENT "#pragma GCC diagnostic ignored \"-Wshadow\"\n${group_${group}}")
  endforeach()
  set(kernel_units ${units} PARENT_SCOPE)
  set(kernel_groups ${groups} PARENT_SCOPE)
  set(math_rows "${math_rows}" PARENT_SCOPE)
endfunction()
write_units()

# add_kernel_units(TARGET ISA EMITTER) compiles the units into TARGET, and sets `unit_sources`, and
# `list_rows` to a row X(symbol) for each unit.
function(add_kernel_units target isa emitter)
  if(isa IN_LIST ELEMTUNE_UNITY)
    set(sources ${kernel_groups})
  else()
    set(sources ${kernel_units})
  endif()
  list(TRANSFORM sources REPLACE "(.+)" "${units_dir}/\\1.c")
  file(GLOB isa_headers ${variants_dir}/${isa}/*.h)
  kernel_revision(revision ${variants_dir}/${emitter} ${isa_headers})
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PRIVATE ${variants_dir} ${variants_dir}/${isa})
  target_compile_definitions(${target} PRIVATE EMITTER="${emitter}" ISA_LIST=elt_kernels_${isa}
                             ISA_REVISION=${revision})
  list(TRANSFORM kernel_units REPLACE "(.+)" "X(elt_kernels_${isa}_\\1)\n")
  string(JOIN "" rows ${kernel_units})
  set(list_rows "${rows}" PARENT_SCOPE)
  set(unit_sources ${sources} PARENT_SCOPE)
endfunction()

# add_cuda_module(TARGET LANGUAGE): the CUDA module's sources, with the units compiled as LANGUAGE.
# That is CUDA for the real module, and CXX for the one that the tests run on the host.
function(add_cuda_module target language)
  file(GLOB host_sources CONFIGURE_DEPENDS ${variants_dir}/cuda/*.c)
  add_library(${target} MODULE ${host_sources})
  add_kernel_units(${target} cuda cuda/emit.h)
  set_source_files_properties(${unit_sources} PROPERTIES LANGUAGE ${language})
  file(CONFIGURE OUTPUT kernel_lists.inc CONTENT "${list_rows}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME elemtune_cuda)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
