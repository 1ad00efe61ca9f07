# These use elemtune from outside its tree, as installed.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
elemtune_test(installed COMMAND sh ${here}/installed.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
              LABELS unsanitized)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  elemtune_test(plugin_example COMMAND sh ${here}/plugin_example.sh ${PROJECT_SOURCE_DIR}
                ${PROJECT_BINARY_DIR} LABELS unsanitized)
endif()
