# elemtune_add_kernel makes a static library of a kernel's default, and describes the kernel for the
# tuner. docs/kernels.md is its manual.
#
# The description comes together in three steps, as CMake learns more. The call writes what its
# arguments say. The end of configuring finds the target's libraries. The build then runs
# DescribeKernel.cmake, with the target's options as the generator has worked them out.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/Knobs.cmake")

# ---- The arguments ----

# Makes the paths that follow a keyword absolute.
function(_elemtune_find_files keyword)
  set(paths "")
  foreach(path IN LISTS arg_${keyword})
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    get_source_file_property(is_generated "${path}" GENERATED)
    if(NOT is_generated AND NOT EXISTS "${path}")
      _elemtune_refuse("${keyword} ${path} does not exist")
    endif()
    list(APPEND paths "${path}")
  endforeach()
  set(arg_${keyword} "${paths}" PARENT_SCOPE)
endfunction()

# Sets `json` to the members that name no file.
function(_elemtune_describe_arguments)
  set(json "{\n  \"format\": \"elemtune-kernel\",\n  \"version\": 1")
  _elemtune_json_add(name TEXT name)
  _elemtune_json_add(reference TEXT arg_REFERENCE)
  _elemtune_json_add(device TEXT arg_DEVICE)
  string(APPEND json ",")
  _elemtune_json_add_space()
  _elemtune_json_add(sizes LIST arg_SIZES)
  foreach(shape IN LISTS arg_SHAPES)
    if(NOT shape MATCHES "^[1-9][0-9]*(, *[1-9][0-9]*)*$")
      _elemtune_refuse("each of SHAPES must be whole numbers of 1 or more, like 64,64, not '${shape}'")
    endif()
  endforeach()
  list(TRANSFORM arg_SHAPES REPLACE "(.+)" "[\\1]")
  list(JOIN arg_SHAPES ", " shapes)
  set(json "${json},\n  \"shapes\": [${shapes}]" PARENT_SCOPE)
endfunction()

# Refuses now what the build would, and sets `settings` to their number.
function(_elemtune_check_arguments)
  _elemtune_json_add(source LIST arg_SOURCE)
  _elemtune_json_add(header TEXT arg_HEADER)
  _elemtune_json_add(harness TEXT arg_HARNESS)
  file(WRITE "${folder}/arguments.json" "${json}\n}\n")
  _elemtune_ask_generator(--check "${folder}/arguments.json")
  set(settings ${lines} PARENT_SCOPE)
endfunction()

# ---- The libraries ----

# What the linker gets for these items and for all that they need, each before its own needs.
# An imported target may be out of sight by the second walk, so what the first finds is kept.
function(_elemtune_link_words result parents)
  set(words "")
  foreach(item IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" item "${item}")
    get_property(is_known GLOBAL PROPERTY "ELEMTUNE_WORDS_OF_${item}" SET)
    if(item MATCHES "^::@" OR item IN_LIST parents)
      continue()
    elseif(item MATCHES "^\\$<(\\$<.*>):([^<>]+)>$")
      set(condition "${CMAKE_MATCH_1}")
      _elemtune_link_words(own "${parents}" "${CMAKE_MATCH_2}")
      list(TRANSFORM own REPLACE "(.+)" "$<${condition}:\\1>")
    elseif(TARGET "${item}")
      _elemtune_words_of_target(own "${parents}" ${item})
      set_property(GLOBAL PROPERTY "ELEMTUNE_WORDS_OF_${item}" "${own}")
    elseif(is_known)
      get_property(own GLOBAL PROPERTY "ELEMTUNE_WORDS_OF_${item}")
    else()
      set(own "${item}")
    endif()
    list(APPEND words ${own})
  endforeach()
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

function(_elemtune_words_of_target result parents target)
  foreach(property TYPE IMPORTED ALIASED_TARGET INTERFACE_LINK_LIBRARIES)
    get_property(its_${property} TARGET ${target} PROPERTY ${property})
  endforeach()
  _elemtune_link_words(words "${parents};${target}" ${its_INTERFACE_LINK_LIBRARIES})
  if(its_TYPE STREQUAL "OBJECT_LIBRARY")
    list(PREPEND words "$<TARGET_OBJECTS:${target}>")
  elseif(NOT its_TYPE STREQUAL "INTERFACE_LIBRARY")
    list(PREPEND words "$<TARGET_LINKER_FILE:${target}>")
  endif()
  if(its_ALIASED_TARGET)
    set(target ${its_ALIASED_TARGET})
  endif()
  if(NOT its_IMPORTED AND its_TYPE MATCHES "STATIC|OBJECT") # each variant is a shared object
    set_property(TARGET ${target} PROPERTY POSITION_INDEPENDENT_CODE ON)
  endif()
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

function(_elemtune_find_libraries name)
  get_property(items TARGET ${name} PROPERTY LINK_LIBRARIES)
  _elemtune_link_words(words "${name}" ${items})
  set_property(TARGET ${name} PROPERTY ELEMTUNE_LIBRARIES "${words}")
endfunction()

# ---- The options ----

# Adds a line to `script` that sets a variable to this text, whatever it holds.
function(_elemtune_pass variable text)
  set(script "${script}set(${variable} [=====[${text}]=====])\n" PARENT_SCOPE)
endfunction()

# At the end of the kernel's folder, whose variables then have their last values.
function(_elemtune_pass_options name language)
  set(script "")
  foreach(property SOURCES COMPILE_OPTIONS COMPILE_FLAGS COMPILE_DEFINITIONS COMPILE_FEATURES
          INCLUDE_DIRECTORIES LINK_OPTIONS LINK_DIRECTORIES PRECOMPILE_HEADERS CUDA_ARCHITECTURES
          ${language}_STANDARD ${language}_EXTENSIONS ELEMTUNE_LIBRARIES)
    _elemtune_pass(target_${property} "$<TARGET_GENEX_EVAL:${name},$<TARGET_PROPERTY:${name},${property}>>")
  endforeach()
  get_property(source TARGET ${name} PROPERTY SOURCES)
  list(GET source 0 source)
  foreach(property COMPILE_OPTIONS COMPILE_FLAGS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
    get_property(value SOURCE "${source}" PROPERTY ${property})
    _elemtune_pass(source_${property} "${value}")
  endforeach()
  get_directory_property(definitions COMPILE_DEFINITIONS)
  _elemtune_pass(folder_DEFINITIONS "${definitions}")
  _elemtune_pass(config "$<UPPER_CASE:$<CONFIG>>")
  get_cmake_property(variables VARIABLES)
  list(FILTER variables INCLUDE REGEX "^CMAKE_(${language}(_FLAGS.*|_COMPILER(_ARG1|_ID|_VERSION)?|\
_STANDARD_DEFAULT|[0-9]+_.*_COMPILE_OPTION|_IMPLICIT_INCLUDE_DIRECTORIES|_HOST_COMPILER)|\
CXX_IMPLICIT_LINK_LIBRARIES|INCLUDE_CURRENT_DIR)$")
  foreach(variable IN LISTS variables)
    _elemtune_pass(${variable} "${${variable}}")
  endforeach()
  file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}.files/options-$<CONFIG>.cmake"
       CONTENT "${script}" CONDITION $<COMPILE_LANGUAGE:${language}> TARGET ${name})
endfunction()

# ---- The target ----

function(_elemtune_add_library)
  set(script "")
  foreach(variable name language json arg_HEADER arg_HARNESS arg_DEPENDS arg_DEFAULT record)
    _elemtune_pass(${variable} "${${variable}}")
  endforeach()
  _elemtune_pass(source_folder "${CMAKE_CURRENT_SOURCE_DIR}")
  _elemtune_pass(build_folder "${CMAKE_CURRENT_BINARY_DIR}")
  file(CONFIGURE OUTPUT "${folder}/arguments.cmake" CONTENT "@script@" @ONLY)

  _elemtune_find_generator(generator)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(describe "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DescribeKernel.cmake")
  set(inputs "${folder}/arguments.cmake" "${folder}/options-$<CONFIG>.cmake")
  add_custom_command(OUTPUT "${record}" BYPRODUCTS "${stem}.kernel" "${stem}_tuned.h"
    COMMAND "${CMAKE_COMMAND}" "-Dinputs=${inputs}" -P "${describe}"
    COMMAND "${generator}" "${stem}.kernel"
    DEPENDS ${inputs} "${describe}" ${arg_SOURCE} ${arg_HEADER} ${arg_HARNESS} ${arg_DEPENDS}
    DEPFILE "${stem}_tuned.d" COMMENT "Describing the kernel ${name}" VERBATIM)

  add_library(${name} STATIC ${arg_SOURCE} "${record}")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  cmake_path(GET arg_HEADER PARENT_PATH header_folder)
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${header_folder}>"
    INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>"
    PRIVATE "$<TARGET_PROPERTY:elemtune::headers,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(${name} PRIVATE ${arg_DEFAULT})
  target_compile_options(${name} BEFORE PRIVATE $<$<CONFIG:>:${usual_optimisation}>)
  # As a property, so that the user may call target_link_libraries with or without keywords.
  set_property(TARGET ${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${arg_RUNTIME} m)
endfunction()

function(elemtune_add_kernel name)
  set(caller elemtune_add_kernel)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;HARNESS;REFERENCE;DEVICE;RUNTIME"
                        "SOURCE;DEPENDS;KNOBS;CONSTRAINTS;DEFAULT;SIZES;SHAPES")
  _elemtune_require_keywords(SOURCE HEADER HARNESS KNOBS DEFAULT SIZES)
  foreach(keyword SOURCE HEADER HARNESS DEPENDS)
    _elemtune_find_files(${keyword})
  endforeach()
  if(NOT DEFINED arg_RUNTIME)
    set(arg_RUNTIME elemtune::elemtune)
  endif()
  string(MAKE_C_IDENTIFIER "${name}" safe_name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${safe_name}.files")
  _elemtune_describe_arguments()
  _elemtune_check_arguments()

  set(language CXX)
  set(record "${CMAKE_CURRENT_BINARY_DIR}/${name}_tuned.cc")
  if(arg_SOURCE MATCHES "\\.(c|cu)$")
    string(REGEX REPLACE "cc$" "${CMAKE_MATCH_1}" record "${record}")
    string(REGEX REPLACE ".*\\.cu$" CUDA language "${arg_SOURCE}")
    string(REGEX REPLACE ".*\\.c$" C language "${language}")
  endif()
  if(NOT CMAKE_${language}_COMPILER_LOADED)
    _elemtune_refuse("the project must enable the language ${language} for this SOURCE")
  endif()
  set(usual_optimisation -O2) # where the project has no build type, and no level of its own
  if(CMAKE_${language}_FLAGS MATCHES "(^| )-O")
    set(usual_optimisation "")
  endif()
  _elemtune_add_library()

  cmake_language(EVAL CODE "
    cmake_language(DEFER CALL _elemtune_pass_options ${name} ${language})
    cmake_language(DEFER CALL _elemtune_find_libraries ${name})
    cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _elemtune_find_libraries ${name})")
  message(STATUS "The kernel ${name} has ${settings} settings")
endfunction()

cmake_policy(POP)
