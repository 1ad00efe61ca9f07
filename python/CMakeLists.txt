# Built only by pip. The runtime is linked in, so the package needs no installed libelemtune.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
python_add_library(_native MODULE native.c USE_SABI 3.11 WITH_SOABI)
target_include_directories(_native SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(_native PRIVATE elemtune_internal)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN)

install(TARGETS _native DESTINATION elemtune COMPONENT python)
if(TARGET elemtune_cuda)
  install(TARGETS elemtune_cuda DESTINATION elemtune COMPONENT python)
endif()
