# What elemtune_add_kernel and elemtune_add_sweep share: knobs as JSON, and elemtune-generate, which
# judges them. The helpers read their caller's `caller`, `name` and `arg_KEYWORD`.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# The reason may come in two parts. The space in front keeps CMake from wrapping it.
function(_elemtune_refuse reason)
  message(FATAL_ERROR " ${caller}(${name}): ${reason}${ARGN}")
endfunction()

function(_elemtune_require_keywords)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    _elemtune_refuse("'${arg_UNPARSED_ARGUMENTS}' follows no keyword that takes it")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    _elemtune_refuse("${arg_KEYWORDS_MISSING_VALUES} needs a value")
  endif()
  foreach(keyword IN LISTS ARGN)
    if(NOT DEFINED arg_${keyword})
      _elemtune_refuse("${keyword} is needed")
    endif()
  endforeach()
endfunction()

# ---- JSON ----

# The items of the list named `items`, between commas. With NUMBERS, whole numbers lose their quotes.
function(_elemtune_json_items result items)
  set(json "")
  foreach(item IN LISTS ${items})
    if(NOT ARGN STREQUAL "NUMBERS" OR NOT item MATCHES "^(0|-?[1-9][0-9]?[0-9]?[0-9]?[0-9]?[0-9]?[0-9]?[0-9]?[0-9]?)$")
      string(REGEX REPLACE "([\\\"])" "\\\\\\1" item "${item}")
      string(REGEX REPLACE "[\n\t]" " " item "${item}")
      set(item "\"${item}\"")
    endif()
    string(APPEND json ", ${item}")
  endforeach()
  string(REGEX REPLACE "^, " "" json "${json}")
  set(${result} "${json}" PARENT_SCOPE)
endfunction()

# Adds a member to `json` unless the list named `items` is empty. `form` is TEXT or LIST.
function(_elemtune_json_add key form items)
  _elemtune_json_items(value ${items})
  if(value STREQUAL "")
    return()
  elseif(form STREQUAL "LIST")
    set(value "[${value}]")
  endif()
  set(json "${json},\n  \"${key}\": ${value}" PARENT_SCOPE)
endfunction()

# An object from the NAME=VALUE,... that follow a keyword. Each member's values go between `open` and `close`.
function(_elemtune_json_pairs result keyword example open close)
  set(json "")
  set(knobs "")
  foreach(pair IN LISTS arg_${keyword})
    if(NOT pair MATCHES "^([A-Za-z_][A-Za-z0-9_]*)=(.+)$" OR (open STREQUAL "" AND pair MATCHES ","))
      _elemtune_refuse("each of ${keyword} must be like ${example}, not '${pair}'")
    endif()
    string(REGEX MATCH "^([^=]*)=(.*)$" pair "${pair}")
    set(knob "${CMAKE_MATCH_1}")
    string(REPLACE "," ";" values "${CMAKE_MATCH_2}")
    if(knob IN_LIST knobs)
      _elemtune_refuse("${keyword}: the knob ${knob} is given twice")
    endif()
    list(APPEND knobs ${knob})
    _elemtune_json_items(values values NUMBERS)
    string(APPEND json ", \"${knob}\": ${open}${values}${close}")
  endforeach()
  string(REGEX REPLACE "^, " "" json "${json}")
  set(${result} "{${json}}" PARENT_SCOPE)
endfunction()

# Adds the members for KNOBS, CONSTRAINTS and DEFAULT to `json`.
function(_elemtune_json_add_space)
  _elemtune_json_pairs(knobs KNOBS UNROLL=1,2,4 "[" "]")
  _elemtune_json_pairs(default DEFAULT UNROLL=2 "" "")
  string(APPEND json "\n  \"knobs\": ${knobs}")
  _elemtune_json_add(constraints LIST arg_CONSTRAINTS)
  set(json "${json},\n  \"default\": ${default}" PARENT_SCOPE)
endfunction()

# ---- elemtune-generate ----

# A project that builds elemtune as a part of itself needs the program before the build has made it.
function(_elemtune_find_generator result)
  if(ELEMTUNE_GENERATOR)
    set(program "${ELEMTUNE_GENERATOR}")
  elseif(TARGET elemtune::generator)
    get_target_property(program elemtune::generator LOCATION)
  else()
    get_target_property(folder elemtune_generator BINARY_DIR)
    set(program "${folder}/elemtune-generate")
    get_property(is_built TARGET elemtune_generator PROPERTY ELEMTUNE_IS_BUILT)
    if(NOT is_built)
      get_target_property(sources elemtune_generator SOURCES)
      get_target_property(includes elemtune_generator INCLUDE_DIRECTORIES)
      get_target_property(libraries elemtune_generator ELEMTUNE_LIBRARIES)
      try_compile(is_built "${folder}/early" SOURCES ${sources} CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${includes}"
                  COMPILE_DEFINITIONS -D_GNU_SOURCE LINK_LIBRARIES ${libraries} C_STANDARD 11
                  COPY_FILE "${program}")
      set_property(TARGET elemtune_generator PROPERTY ELEMTUNE_IS_BUILT ON)
    endif()
  endif()
  set(${result} "${program}" PARENT_SCOPE)
endfunction()

# Runs it with a mode, on the JSON in `file`, and sets `lines` to what it prints.
function(_elemtune_ask_generator mode file)
  _elemtune_find_generator(generator)
  execute_process(COMMAND "${generator}" ${mode} "${file}" ${ARGN} RESULT_VARIABLE status
                  OUTPUT_VARIABLE printed ERROR_VARIABLE complaint
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  if(status EQUAL 2 AND complaint MATCHES ": \"([a-z_]+)\": (.*)$")
    string(TOUPPER "${CMAKE_MATCH_1}" keyword)
    _elemtune_refuse("${keyword}: ${CMAKE_MATCH_2}")
  elseif(NOT status EQUAL 0)
    _elemtune_refuse("${generator} failed (${status}) ${complaint}. To cross-compile, set "
                     "ELEMTUNE_GENERATOR to an elemtune-generate that runs on this machine")
  endif()
  string(REPLACE "\n" ";" printed "${printed}")
  set(lines "${printed}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
