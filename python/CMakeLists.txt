# Built only by pip, which puts all that cmake/Install.cmake installs into the package's folder too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.c)
if(SKBUILD_SABI_COMPONENT)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter NumPy ${SKBUILD_SABI_COMPONENT})
  python_add_library(_native MODULE ${sources} USE_SABI ${SKBUILD_SABI_VERSION} WITH_SOABI)
else() # free-threaded Python has no stable ABI
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter NumPy Development.Module)
  python_add_library(_native MODULE ${sources} WITH_SOABI)
endif()
target_compile_options(_native PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>) # which vectorises screen.c
target_include_directories(_native SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR} ${Python_NumPy_INCLUDE_DIRS})
target_link_libraries(_native PRIVATE elemtune_internal)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR}) # for the CUDA module

install(TARGETS _native DESTINATION .)
install(FILES _elemtune_command.py elemtune_start.pth DESTINATION ${SKBUILD_PLATLIB_DIR})

# The ops' types are read from the module just built, so a cross build goes without them.
if(NOT CMAKE_CROSSCOMPILING)
  set(stub ${CMAKE_CURRENT_BINARY_DIR}/_builtin_ops.pyi)
  file(GLOB_RECURSE package elemtune/*.py)
  add_custom_command(OUTPUT ${stub} DEPENDS _native write_stub.py ${package}
                     COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py
                             $<TARGET_FILE_DIR:_native> ${stub})
  add_custom_target(python_stub ALL DEPENDS ${stub})
  install(FILES ${stub} DESTINATION .)
endif()
