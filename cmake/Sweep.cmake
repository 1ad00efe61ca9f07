# elemtune_add_sweep builds a plugin with one variant for each combination of a kernel's knobs.
# docs/sweeps.md is its manual. This file is installed with the package, beside sweep_plugin.c.in.
#
# A combination is its values in the order of the knobs, joined by commas: "7,horner,4". The helpers
# read the variables of elemtune_add_sweep: `name`, `knobs` and `arg_KEYWORD`.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/Knobs.cmake")

# Sets `knobs`, and `has_words` if some value is not a number. Values become parts of variants' names,
# which match in any letter case.
function(_elemtune_read_knobs)
  set(word "[A-Za-z_][A-Za-z0-9_]*")
  set(value "(0|-?[1-9][0-9]*|${word})")
  set(knobs "")
  foreach(text IN LISTS arg_KNOBS)
    if(NOT text MATCHES "^(${word})=(${value}(,${value})*)$")
      _elemtune_refuse("each of KNOBS must be a name and whole numbers or words, such as "
                       "UNROLL=1,2,4, not '${text}'")
    endif()
    set(knob "${CMAKE_MATCH_1}")
    string(TOLOWER "${CMAKE_MATCH_2}" values)
    string(REPLACE "," ";" values "${values}")
    set(distinct "${values}")
    list(REMOVE_DUPLICATES distinct)
    if(knob IN_LIST keywords)
      _elemtune_refuse("a knob cannot be named ${knob}, which is a keyword of this function")
    elseif(NOT distinct STREQUAL values)
      _elemtune_refuse("${text} has a value twice, or two that differ only in letter case")
    elseif(arg_KNOBS MATCHES "[=,]${knob}([,;]|$)")
      _elemtune_refuse("${knob} is both a knob and a value")
    elseif(text MATCHES "[=,][A-Za-z_]")
      set(has_words ON PARENT_SCOPE)
    endif()
    list(APPEND knobs ${knob})
  endforeach()
  foreach(knob IN LISTS arg_CHANGES_BITS)
    if(NOT knob IN_LIST knobs)
      _elemtune_refuse("CHANGES_BITS names '${knob}', which is not one of KNOBS")
    endif()
  endforeach()
  set(knobs "${knobs}" PARENT_SCOPE)
endfunction()

# Sets `count`, `combinations` and `default`.
function(_elemtune_list_combinations)
  set(json "{")
  _elemtune_json_add_space()
  file(WRITE "${folder}/space.json" "${json}\n}\n")
  _elemtune_ask_generator(--settings "${folder}/space.json" ${most_combinations})
  list(POP_FRONT lines count default)
  if(count GREATER most_combinations)
    _elemtune_refuse("there are ${count} combinations, and the limit is ${most_combinations}: give "
                     "fewer values or more CONSTRAINTS, or use elemtune_add_kernel")
  endif()
  list(SORT lines COMPARE NATURAL)
  set(combinations "${lines}" PARENT_SCOPE)
  set(count ${count} PARENT_SCOPE)
  set(default "${default}" PARENT_SCOPE)
endfunction()

# Sets `domain` to the ends of each input's range, as C.
function(_elemtune_read_domain)
  set(number "-?[0-9]*\\.?[0-9]+([eE][-+]?[0-9]+)?")
  list(JOIN arg_DOMAIN "," domain)
  if(NOT DEFINED arg_DOMAIN)
    return()
  elseif(NOT domain MATCHES "^${number},${number}(,${number},${number})*$")
    _elemtune_refuse("DOMAIN must be the least and the greatest input, such as -3,3, not '${domain}'")
  elseif(NOT DEFINED arg_SETUP)
    _elemtune_refuse("DOMAIN needs a SETUP that adds the op, since callers of any other op may pass "
                     "it any number")
  endif()
  set(domain "${domain}" PARENT_SCOPE)
endfunction()

# Writes the file that compiles one combination. Adds it to `units`, and its variant to `rows`.
function(_elemtune_write_unit combination)
  set(variant "${isa}-${name}")
  set(algorithm "${name}")
  set(defines "")
  string(REPLACE "," ";" values "${combination}")
  foreach(knob value IN ZIP_LISTS knobs values)
    string(APPEND defines "#define ${knob} ${value}\n")
    string(REGEX REPLACE "^([A-Za-z_].*)" "_\\1" spelling "${value}")
    string(TOLOWER "-${knob}${spelling}" part)
    string(APPEND variant "${part}")
    if(knob IN_LIST arg_CHANGES_BITS)
      string(APPEND algorithm "${part}")
    endif()
  endforeach()
  string(LENGTH "${variant}" length)
  if(length GREATER longest_name)
    _elemtune_refuse("the variant ${variant} has a name of more than ${longest_name} characters: "
                     "shorten the names of the sweep, its knobs or their values")
  endif()

  string(MAKE_C_IDENTIFIER "elt_swept_${variant}" symbol)
  set(flags ELT_VARIANT_RIVAL)
  if(combination STREQUAL default)
    set(flags 0)
  endif()
  # The kernel gets a name of its own, so that it need not be static, and shows in a profile.
  file(CONFIGURE OUTPUT "${folder}/${variant}${extension}" @ONLY CONTENT [[
@defines@#define @arg_KERNEL@ @symbol@_kernel
#include "@source@"
#undef @arg_KERNEL@
#include <elemtune/plugin.h>
#ifdef __cplusplus
extern "C"
#else
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#endif
const elt_kernel @symbol@ = @symbol@_kernel;
]])
  set(units ${units} "${folder}/${variant}${extension}" PARENT_SCOPE)
  set(rows "${rows} \\\n    X(${symbol}, \"${variant}\", \"${algorithm}\", ${flags})" PARENT_SCOPE)
endfunction()

# Checks all but the knobs, and sets `source`, `extension` and `isa`.
function(_elemtune_read_arguments)
  _elemtune_require_keywords(SOURCE KERNEL OP DTYPE KNOBS)
  if(NOT name MATCHES "^[A-Za-z0-9_-]+$")
    _elemtune_refuse("the name must be letters, digits, '_' or '-'")
  endif()
  foreach(keyword OP DTYPE)
    if(NOT arg_${keyword} MATCHES "^[A-Za-z0-9_-]+$")
      _elemtune_refuse("${keyword} must be one name, not '${arg_${keyword}}'")
    endif()
  endforeach()
  foreach(keyword KERNEL SETUP)
    if(DEFINED arg_${keyword} AND NOT arg_${keyword} MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
      _elemtune_refuse("${keyword} must name a function, not '${arg_${keyword}}'")
    endif()
  endforeach()

  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE OUTPUT_VARIABLE source)
  cmake_path(GET source EXTENSION LAST_ONLY extension)
  if(NOT extension MATCHES "^\\.cu?$" OR source MATCHES "[\"\\\n]")
    _elemtune_refuse("SOURCE must be a .c or .cu file whose path has no quotes, not '${source}'")
  elseif(NOT EXISTS "${source}")
    _elemtune_refuse("SOURCE ${source} does not exist")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    _elemtune_refuse("the project must enable the language C")
  elseif(extension STREQUAL ".cu" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    _elemtune_refuse("the project must enable the language CUDA for a .cu file")
  endif()

  set(isas scalar avx2 avx512 neon)
  if(extension STREQUAL ".cu")
    set(isas cuda)
  endif()
  if(NOT DEFINED arg_ISA)
    list(GET isas 0 arg_ISA)
  elseif(NOT arg_ISA IN_LIST isas)
    list(JOIN isas ", " isas)
    _elemtune_refuse("ISA is '${arg_ISA}', and a ${extension} file takes: ${isas}")
  endif()
  set(source "${source}" PARENT_SCOPE)
  set(extension "${extension}" PARENT_SCOPE)
  set(isa "${arg_ISA}" PARENT_SCOPE)
endfunction()

function(_elemtune_add_module)
  string(TOUPPER "${isa}" isa_constant)
  string(COMPARE NOTEQUAL "${arg_SETUP}" "" has_setup)
  string(COMPARE NOTEQUAL "${domain}" "" has_domain)
  set(shared_flags ELT_VARIANT_SWEPT)
  if(arg_FAST)
    string(APPEND shared_flags " | ELT_VARIANT_FAST")
  endif()
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sweep_plugin.c.in" "${folder}/plugin.c" @ONLY)
  add_library(${name} MODULE "${folder}/plugin.c" ${units})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                                           CUDA_VISIBILITY_PRESET hidden)
  target_link_libraries(${name} PRIVATE elemtune::headers m)
  # Left to itself, a compiler may contract a loop and its tail differently, which changes the bits.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2> $<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>
                         $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
  # Only the combinations get these, so the plugin loads on any CPU.
  set(options_for_avx2 -mavx2 -mfma -mf16c)
  set(options_for_avx512 ${options_for_avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  set(options ${options_for_${isa}})
  if(has_words AND NOT isa STREQUAL "cuda")
    list(APPEND options -Wundef) # in #if, any two words are equal
  endif()
  set_source_files_properties(${units} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

function(elemtune_add_sweep name)
  set(caller elemtune_add_sweep)
  set(has_words OFF)
  set(most_combinations 1000) # the tuner takes 1024 variants, the built-in ones among them
  set(longest_name 63)
  set(with_a_value SOURCE KERNEL OP DTYPE ISA SETUP)
  set(with_a_list KNOBS CHANGES_BITS CONSTRAINTS DEFAULT DOMAIN)
  set(keywords FAST ${with_a_value} ${with_a_list})
  cmake_parse_arguments(PARSE_ARGV 1 arg FAST "${with_a_value}" "${with_a_list}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.sweep")

  _elemtune_read_arguments()
  _elemtune_read_knobs()
  set(domain "")
  _elemtune_read_domain()
  _elemtune_list_combinations()

  set(units "")
  set(rows "")
  foreach(combination IN LISTS combinations)
    _elemtune_write_unit("${combination}")
  endforeach()
  _elemtune_add_module()
  message(STATUS "The sweep ${name} has ${count} combinations")
endfunction()

cmake_policy(POP)
