# The vector functions: libelemtune_mvec.so, and the library and flags of elemtune-loops.
set(is_x86 OFF)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(is_x86 ON)
endif()

# What follows from each row of functions.h: its math, its lines for gfortran, and its symbols' version.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS functions.h)
file(READ functions.h rows)
string(REGEX MATCHALL "X\\([A-Z0-9]+,[^)]*" rows "${rows}")
foreach(row IN LISTS rows)
  string(REGEX MATCHALL "[^(, ]+" row "${row}")
  list(POP_FRONT row x op name form fragile x86 arm)
  if(${name}_real_f32 IN_LIST kernel_units)
    string(APPEND math "#include \"math/real/${name}.h\"\n")
    string(APPEND built_functions " X(${op}, ${name}, ${form}, ${fragile})")
  endif()
  if(NOT form STREQUAL PAIR)
    foreach(builtin ${name} ${name}f)
      string(APPEND fortran_lines "!GCC$ builtin (${builtin}) attributes simd (notinbranch)\n")
    endforeach()
  endif()
  set(v_MAP v)
  set(v_BINARY vv)
  set(v_PAIR vvv)
  set(tail ${v_${form}}_${name})
  if(is_x86)
    string(APPEND symbols_${x86} " _ZGV*${tail}; _ZGV*${tail}f;")
    list(APPEND versions ${x86})
  elseif(NOT arm STREQUAL none)
    string(REPLACE 2.38 2.39 of_halves ${arm})
    string(APPEND symbols_${arm} " _ZGVnN2${tail}; _ZGVnN4${tail}f;")
    string(APPEND symbols_${of_halves} " _ZGVnN2${tail}f;")
    list(APPEND versions ${arm})
  endif()
endforeach()
list(REMOVE_DUPLICATES versions)
foreach(version IN LISTS versions)
  string(APPEND version_script "GLIBC_${version} {${symbols_${version}} };\n")
endforeach()
file(CONFIGURE OUTPUT versions.map CONTENT "${version_script}")

# Compiles a header once for each width of the callers' registers (see classes.h).
set(widths 128)
if(is_x86)
  list(APPEND widths 256 512)
endif()
set(option_of_256 -mavx)
set(option_of_512 -mavx512f)
function(add_for_each_width target header)
  foreach(bits IN LISTS widths)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${header}_${bits}.c)
    configure_file(width.c.in ${source} @ONLY)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${option_of_${bits}}")
  endforeach()
endfunction()

add_library(elemtune_vector_classes OBJECT by_libm_f32.c by_libm_f64.c widened.c)
add_for_each_width(elemtune_vector_classes calls)
target_include_directories(elemtune_vector_classes PRIVATE ${PROJECT_SOURCE_DIR} ${variants_dir})
if(is_x86) # The second option aligns the stack without passing its pointer through memory.
  set_source_files_properties(widened.c PROPERTIES COMPILE_OPTIONS
                              "-mavx2;$<$<C_COMPILER_ID:GNU>:-maccumulate-outgoing-args>")
  # A call has nothing to interleave, and GCC's schedule would put its loads ahead of its longest chain.
  set(in_source_order $<$<C_COMPILER_ID:GNU>:-fno-schedule-insns> $<$<C_COMPILER_ID:GNU>:-fno-schedule-insns2>)
endif()

# The class that fills an ISA's registers, and their bits.
set(class_of_avx2 d 256)
set(class_of_avx512 e 512)
set(class_of_neon n 128)

# AVX2 serves the narrower classes. Left to libm, they would give a loop's last elements other bits.
set(isas ${ELEMTUNE_BUILT_ISAS})
if(avx512 IN_LIST isas AND NOT avx2 IN_LIST isas)
  list(PREPEND isas avx2)
endif()

# All of a tier's math is one unit for each ISA and dtype, as it has no loops and compiles quickly.
function(add_tier tier is_stand_in)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${tier})
  add_library(elemtune_${tier}_functions OBJECT tier.c)
  target_include_directories(elemtune_${tier}_functions PRIVATE ${PROJECT_SOURCE_DIR} ${variants_dir} ${folder})
  target_compile_definitions(elemtune_${tier}_functions PRIVATE TIER=elt_${tier}_functions)
  set(units "")
  foreach(isa IN LISTS isas)
    string(TOUPPER ${isa} ISA)
    foreach(target f32:32:24 f64:64:53)
      string(REPLACE ":" ";" target "${target};${class_of_${isa}}")
      list(POP_FRONT target dtype lane_bits precision class register_bits)
      math(EXPR lanes "${register_bits} / ${lane_bits}")
      set(unit ${tier}_${isa}_${dtype})
      configure_file(unit.c.in ${folder}/${unit}.c @ONLY)
      target_sources(elemtune_${tier}_functions PRIVATE ${folder}/${unit}.c)
      set_source_files_properties(${folder}/${unit}.c PROPERTIES INCLUDE_DIRECTORIES ${variants_dir}/${isa}
                                  COMPILE_OPTIONS "${ELEMTUNE_LANE_OPTIONS_${isa}};${in_source_order}")
      string(APPEND units "X(${ISA}, elt_install_${unit})\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/units.inc CONTENT "${units}")
endfunction()
add_tier(accurate 1)
add_tier(reproducible 0)

set(shared_sources $<TARGET_OBJECTS:elemtune_vector_classes> ../runtime/base/cpu.c ../runtime/base/fp_mode.c)
add_library(elemtune_mvec SHARED $<TARGET_OBJECTS:elemtune_accurate_functions> ${shared_sources})
add_for_each_width(elemtune_mvec stand_in)
target_compile_definitions(elemtune_mvec PRIVATE TIER=elt_accurate_functions)
target_link_options(elemtune_mvec PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map)
set_target_properties(elemtune_mvec PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/versions.map)
add_library(elemtune_loops STATIC scalars.c $<TARGET_OBJECTS:elemtune_reproducible_functions> ${shared_sources})
add_for_each_width(elemtune_loops loops)
target_compile_definitions(elemtune_loops PRIVATE TIER=elt_reproducible_functions)
foreach(name mvec loops)
  target_include_directories(elemtune_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(elemtune_${name} PUBLIC m)
  # The compiler's own calls of libm appear only after link-time optimisation has dropped these.
  set_target_properties(elemtune_${name} PROPERTIES EXPORT_NAME ${name} INTERPROCEDURAL_OPTIMIZATION OFF)
  add_library(elemtune::${name} ALIAS elemtune_${name})
endforeach()

# GCC finds the first of these headers by -I, and gfortran the second by -B.
set(built_headers ${PROJECT_BINARY_DIR}/include/elemtune/loops)
set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/elemtune/loops)
configure_file(math-vector.h ${built_headers}/bits/math-vector.h COPYONLY)
file(CONFIGURE OUTPUT ${built_headers}/math-vector-fortran.h CONTENT "${fortran_lines}")
install(DIRECTORY ${built_headers}/ DESTINATION ${installed_headers})
if(NOT IS_ABSOLUTE ${installed_headers})
  set(installed_headers $<INSTALL_PREFIX>/${installed_headers})
endif()
set(headers $<BUILD_INTERFACE:${built_headers}>$<INSTALL_INTERFACE:${installed_headers}>)
target_include_directories(elemtune_loops INTERFACE ${headers})
target_compile_options(elemtune_loops INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-fno-math-errno;-ftree-vectorize>"
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-B${headers}/;-ftree-vectorize>")

# The first symbol takes our functions from the archive. The second makes a static link fail if libm
# comes first, as that would serve the calls. elemtune-loops.pc has this option too.
set(vector_exp _ZGVnN2v_exp)
if(is_x86)
  set(vector_exp _ZGVbN2v_exp)
endif()
target_link_options(elemtune_loops INTERFACE -Wl,-u,elt_loops,-u,${vector_exp})

# Link options precede all libraries, so the stand-in is taken wherever the program lists `m`.
target_link_options(elemtune_mvec INTERFACE
                    "SHELL:-Wl,--push-state,--no-as-needed \"$<TARGET_FILE:elemtune::mvec>\" -Wl,--pop-state")

# pkg-config's flags may come last. But -L holds for the whole line, so this script makes an earlier
# -lm take ours first. On aarch64 that would hide the functions that only glibc's libmvec has.
if(is_x86)
  set(libm_script ${PROJECT_BINARY_DIR}/lib/elemtune/mvec/libm.so)
  file(CONFIGURE OUTPUT ${libm_script} CONTENT "INPUT(-lelemtune_mvec libm.so.6)\n")
  install(FILES ${libm_script} DESTINATION ${CMAKE_INSTALL_LIBDIR}/elemtune/mvec)
endif()
