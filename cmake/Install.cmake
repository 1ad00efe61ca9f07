# What is installed, by pip too, and the .deb and tarball that CPack makes of it.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/elemtune)

# The loader searches neither the build folder nor a Python package, so programs are told the way.
set(run_path [[-Wl,-rpath,${libdir}]])
if(SKBUILD)
  set(installed_run_path ${run_path})
  # A wheel holds each symbolic link as a copy, and has no jansson to link statically with.
  set_property(TARGET elemtune PROPERTY VERSION)
else()
  install(TARGETS elemtune_static EXPORT elemtune)
endif()
install(TARGETS elemtune elemtune_headers elemtune_generator elemtune_loops elemtune_mvec EXPORT elemtune)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY tables/ DESTINATION ${CMAKE_INSTALL_DATADIR}/elemtune/tables
        FILES_MATCHING PATTERN *.json)

# The build folder is a package too, so that projects can link without installing.
install(EXPORT elemtune NAMESPACE elemtune:: FILE elemtune-targets.cmake DESTINATION ${package_dir})
export(EXPORT elemtune NAMESPACE elemtune:: FILE elemtune-targets.cmake)
configure_file(cmake/elemtune-config.cmake.in elemtune-config.cmake COPYONLY)
install(FILES ${PROJECT_BINARY_DIR}/elemtune-config.cmake DESTINATION ${package_dir})
foreach(file AddKernel.cmake DescribeKernel.cmake Knobs.cmake Sweep.cmake sweep_plugin.c.in)
  configure_file(cmake/${file} ${file} COPYONLY)
  install(FILES cmake/${file} DESTINATION ${package_dir})
endforeach()
write_basic_package_version_file(elemtune-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/elemtune-config-version.cmake DESTINATION ${package_dir})

get_target_property(loops_link_option elemtune_loops INTERFACE_LINK_OPTIONS)

# Paths relative to the .pc file keep it right wherever the package is unpacked.
function(write_pkg_config package file pc_libdir pc_includedir pc_run_path)
  string(REPLACE " " "\\ " pc_includedir "${pc_includedir}")
  string(REPLACE " " "\\ " pc_libdir "${pc_libdir}")
  configure_file(packaging/${package}.pc.in ${file} @ONLY)
endfunction()
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE to_include)
foreach(package elemtune elemtune-loops elemtune-mvec)
  write_pkg_config(${package} ${package}.pc.installed [[${pcfiledir}/..]] "\${pcfiledir}/${to_include}"
                   "${installed_run_path}")
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc.installed RENAME ${package}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
write_pkg_config(elemtune elemtune.pc ${PROJECT_BINARY_DIR}/lib ${PROJECT_SOURCE_DIR}/include ${run_path})
write_pkg_config(elemtune-loops elemtune-loops.pc ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/include "")
write_pkg_config(elemtune-mvec elemtune-mvec.pc ${PROJECT_BINARY_DIR}/lib "" ${run_path})

install(FILES LICENSE TYPE DOC)

if(ELEMTUNE_BUILD_COMMAND)
  install(TARGETS elemtune_command)
  install(FILES packaging/elemtune.bash RENAME elemtune
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(ELEMTUNE_BUILD_COMMAND AND NOT CMAKE_CROSSCOMPILING)
  set(make_man_page ${PROJECT_SOURCE_DIR}/packaging/make-man-page)
  add_custom_command(OUTPUT elemtune.1 DEPENDS elemtune_command ${make_man_page}
                     COMMAND ${make_man_page} $<TARGET_FILE:elemtune_command> elemtune.1)
  add_custom_target(elemtune_man_page ALL DEPENDS elemtune.1)
  install(FILES ${PROJECT_BINARY_DIR}/elemtune.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT ELEMTUNE_HOST_ONLY AND NOT SKBUILD)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The elemtune authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also runs ldconfig on installing
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libjansson-dev") # to link statically
  include(CPack)
endif()
