# One source, built as a good plugin and with each fault that a file can have.
foreach(kind replace_c64 wrong_version duplicate_name no_entry)
  string(TOUPPER ${kind} macro)
  add_library(plugin_${kind} MODULE module.c)
  target_compile_definitions(plugin_${kind} PRIVATE ${macro})
  set_target_properties(plugin_${kind} PROPERTIES PREFIX "" OUTPUT_NAME ${kind}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
elemtune_c_test(loading)
