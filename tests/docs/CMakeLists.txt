elemtune_test(docs_examples LABELS unsanitized
              COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
elemtune_test(docs_pages LABELS unsanitized
              COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/pages.sh ${PROJECT_SOURCE_DIR})
