file(GLOB sources CONFIGURE_DEPENDS main.c ../tuner/description/*.c ../tuner/space/constraint*.c)
foreach(file runtime/table/shape support/escape support/file support/json support/memory support/messages support/random
        support/text_list tuner/space/knobs tuner/space/space)
  list(APPEND sources ${PROJECT_SOURCE_DIR}/${file}.c)
endforeach()
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(elemtune_generator ${sources})
set_target_properties(elemtune_generator PROPERTIES OUTPUT_NAME elemtune-generate EXPORT_NAME generator
  ELEMTUNE_LIBRARIES "${JANSSON_LINK_LIBRARIES};m")
target_include_directories(elemtune_generator PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                           ${JANSSON_INCLUDE_DIRS})
target_link_libraries(elemtune_generator PRIVATE PkgConfig::JANSSON m)
