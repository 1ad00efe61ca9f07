pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED CMAKE_FIND_ROOT_PATH_BOTH)
set(dependencies PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS} m)
set(link_names jansson pthread ${CMAKE_DL_LIBS} m)

add_library(elemtune_headers INTERFACE)
add_library(elemtune::headers ALIAS elemtune_headers)
set_target_properties(elemtune_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(elemtune_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/expr/*.c)
add_library(elemtune_runtime OBJECT ${sources})
target_include_directories(elemtune_runtime PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_include_directories(elemtune_runtime SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(elemtune_runtime PRIVATE ${dependencies})
set_source_files_properties(base/strided.c convert/hops.c PROPERTIES
                            COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/expr/compiled.c PROPERTY COMPILE_DEFINITIONS
             FORMULA_REVISION=${ELEMTUNE_FORMULA_REVISION})
set(data_under_prefix ${CMAKE_INSTALL_DATADIR})
if(IS_ABSOLUTE ${data_under_prefix})
  set(data_under_prefix share)
endif()
set_property(SOURCE table/installed.c PROPERTY COMPILE_DEFINITIONS
             TABLES_UNDER_PREFIX="${data_under_prefix}/elemtune/tables"
             CONFIGURED_TABLES="${CMAKE_INSTALL_FULL_DATADIR}/elemtune/tables")

add_library(elemtune SHARED $<TARGET_OBJECTS:elemtune_runtime> ${ELEMTUNE_KERNEL_OBJECTS})
add_library(elemtune_static STATIC $<TARGET_OBJECTS:elemtune_runtime> ${ELEMTUNE_KERNEL_OBJECTS})
foreach(library elemtune elemtune_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME elemtune LINKER_LANGUAGE C)
  target_link_libraries(${library} PUBLIC elemtune_headers)
endforeach()
add_library(elemtune::elemtune ALIAS elemtune)
add_library(elemtune::static ALIAS elemtune_static)
target_link_libraries(elemtune PRIVATE ${dependencies})
target_link_libraries(elemtune_static INTERFACE ${link_names})
set_target_properties(elemtune_static PROPERTIES EXPORT_NAME static)
target_compile_definitions(elemtune_static INTERFACE $<INSTALL_INTERFACE:ELT_STATIC>)
# Each minor release has its own soname. The CUDA module is looked for beside the library.
set_target_properties(elemtune PROPERTIES VERSION ${PROJECT_VERSION}
                                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                          BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
# -Bsymbolic: two builds in one process each call their own code. nodelete: threads may outlive a dlclose.
target_link_options(elemtune PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)

# The command and the tests see the runtime's internals, through the static library.
add_library(elemtune_internal INTERFACE)
target_include_directories(elemtune_internal INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(elemtune_internal SYSTEM INTERFACE ${DLPACK_INCLUDE_DIR})
target_link_libraries(elemtune_internal INTERFACE elemtune_static ${dependencies})
