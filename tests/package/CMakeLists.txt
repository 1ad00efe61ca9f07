# These use elemtune from outside its tree, as installed.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
elemtune_test(installed COMMAND sh ${here}/installed.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
              LABELS unsanitized)
elemtune_test(shell_support COMMAND bash ${here}/shell_support.sh ${PROJECT_SOURCE_DIR}
              ${PROJECT_BINARY_DIR} LABELS unsanitized)
elemtune_test(fetch_content COMMAND sh ${here}/fetch_content.sh ${PROJECT_SOURCE_DIR}
              $<TARGET_FILE:elemtune_command> LABELS unsanitized)
elemtune_test(deb COMMAND sh ${here}/deb.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} LABELS long unsanitized)
foreach(way fresh_debian pip_git wheel)
  elemtune_test(${way} COMMAND sh ${here}/${way}.sh ${PROJECT_SOURCE_DIR} LABELS long unsanitized)
endforeach()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  elemtune_test(plugin_example COMMAND sh ${here}/plugin_example.sh ${PROJECT_SOURCE_DIR}
                ${PROJECT_BINARY_DIR} LABELS unsanitized)
endif()
