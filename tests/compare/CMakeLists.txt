elemtune_c_test(compare_estimate)
elemtune_c_test(compare_rounds)
elemtune_c_test(compare_pace)
elemtune_c_test(compare_output)
elemtune_c_test(compare_layout)
elemtune_c_test(compare_reader)
elemtune_c_test(compare_drift)

# The library relinked with one kernel changed. tools/gate-rates uses it too.
add_library(altered_kernel OBJECT altered.c)
target_include_directories(altered_kernel PRIVATE ${PROJECT_SOURCE_DIR})
add_library(elemtune_altered MODULE $<TARGET_OBJECTS:elemtune_runtime> ${ELEMTUNE_KERNEL_OBJECTS}
                                    $<TARGET_OBJECTS:altered_kernel>)
target_link_libraries(elemtune_altered PRIVATE elemtune_internal)
target_link_options(elemtune_altered PRIVATE LINKER:--wrap=elt_add_deferred LINKER:-Bsymbolic)
set_target_properties(elemtune_altered PROPERTIES LINKER_LANGUAGE C
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(version 1 2)
  add_library(compare_plugin_${version} MODULE plugin.c)
  target_compile_definitions(compare_plugin_${version} PRIVATE VERSION=${version})
  set_target_properties(compare_plugin_${version} PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

# Another project's program, with a library of its own. tools/gate-rates preloads the slowdown.
find_package(benchmark REQUIRED)
add_library(awkward_part SHARED awkward_part.cc)
add_executable(awkward awkward.cc)
add_library(slowdown MODULE slowdown.cc)
target_link_libraries(awkward PRIVATE awkward_part benchmark::benchmark)
# The sanitizers start threads, so no benchmark would seem to only compute.
foreach(target awkward awkward_part)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
endforeach()
set_target_properties(awkward PROPERTIES BUILD_RPATH "$ORIGIN/../lib;elsewhere")
target_link_libraries(slowdown PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
set_target_properties(awkward awkward_part slowdown PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(elemtune $<TARGET_FILE:elemtune_command>)
elemtune_test(compare_files COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/files.sh ${elemtune})
elemtune_test(compare_builds COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/builds.sh ${elemtune}
              $<TARGET_FILE:elemtune> $<TARGET_FILE:elemtune_altered>
              $<TARGET_FILE:compare_plugin_1> $<TARGET_FILE:compare_plugin_2>)
elemtune_test(compare_programs COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/programs.sh ${elemtune}
              $<TARGET_FILE:awkward> $<TARGET_FILE:awkward_part>)
elemtune_test(compare_google COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/google.sh ${elemtune})
elemtune_test(compare_revisions COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/revisions.sh ${elemtune}
              ${PROJECT_SOURCE_DIR}/tools/compare-revisions $<TARGET_FILE:elemtune>
              $<TARGET_FILE:elemtune_altered> LABELS unsanitized)
elemtune_test(compare_project COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/project.sh ${elemtune}
              ${PROJECT_SOURCE_DIR}/tools/compare-project $<TARGET_FILE:awkward>)
elemtune_test(compare_peers COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/peers.sh ${PROJECT_SOURCE_DIR}
              ${PROJECT_BINARY_DIR} LABELS unsanitized)
