# Machine code for A100 and H100, and PTX that the driver compiles for any other from sm_80 on.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "80;90-real" CACHE STRING "The GPUs to compile for")
endif()
enable_language(CUDA)

add_cuda_module(elemtune_cuda CUDA)
set_target_properties(elemtune_cuda PROPERTIES CUDA_STANDARD 17 CUDA_VISIBILITY_PRESET hidden
                                               CUDA_RUNTIME_LIBRARY Static)
target_include_directories(elemtune_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_options(elemtune_cuda PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)

# Contraction would change the bits.
set(options --fmad=false $<$<BOOL:${ELEMTUNE_WERROR}>:--Werror=all-warnings>)
target_compile_options(elemtune_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${options}>")
install(TARGETS elemtune_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
