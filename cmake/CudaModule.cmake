# add_cuda_module(TARGET LANGUAGE): the CUDA module's sources, with the kernel lists compiled as
# LANGUAGE. That is CUDA for the real module, and CXX for the one that the tests run on the host.
function(add_cuda_module target language)
  set(variants ${PROJECT_SOURCE_DIR}/variants)
  set(dirs ${variants} ${variants}/cuda)
  file(GLOB host_sources CONFIGURE_DEPENDS ${variants}/cuda/*.c)
  file(GLOB lists CONFIGURE_DEPENDS ${variants}/math/lists/*.c)

  set(rows)
  foreach(list IN LISTS lists)
    cmake_path(GET list STEM stem)
    kernel_revision(revision ${list} ${dirs})
    set_source_files_properties(${list} PROPERTIES LANGUAGE ${language} COMPILE_DEFINITIONS
                                "KERNEL_LIST=cuda_kernels_${stem};KERNEL_REVISION=${revision}")
    string(APPEND rows "X(cuda_kernels_${stem})\n")
  endforeach()
  file(CONFIGURE OUTPUT cuda_kernel_lists.inc CONTENT "${rows}")

  add_library(${target} MODULE ${host_sources} ${lists})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME elemtune_cuda)
  target_include_directories(${target} PRIVATE ${dirs} ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
