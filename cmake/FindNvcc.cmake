# Decides `build_cuda_module`, and finds the compiler for it.
set(build_cuda_module OFF)
if(NOT ELEMTUNE_REQUIRE_CUDA)
  # The sanitizers see the kernels in tests/cuda. /dev/dxg is the GPU's device under WSL.
  if(NOT ELEMTUNE_CUDA OR ELEMTUNE_SANITIZE OR
     (ELEMTUNE_HOST_ONLY AND NOT EXISTS /dev/nvidiactl AND NOT EXISTS /dev/dxg))
    return()
  endif()
endif()

# check_language looks only at CUDACXX and PATH, where the toolkit's installer does not put nvcc.
include(CheckLanguage)
if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_NVCC_EXECUTABLE)
    set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
endif()
check_language(CUDA)

set(least_toolkit 12.0)
if(CMAKE_CUDA_COMPILER)
  # Enabling the language would tell the version too, but cannot be undone.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)" OR CMAKE_MATCH_1 VERSION_GREATER_EQUAL least_toolkit)
    set(build_cuda_module ON)
    return()
  endif()
  set(problem "CUDA ${CMAKE_MATCH_1} is too old (${CMAKE_CUDA_COMPILER}).")
else()
  set(problem "No working CUDA compiler was found.")
endif()

string(APPEND problem " To get the CUDA module, install the CUDA Toolkit ${least_toolkit} or later, \
or set CUDAToolkit_ROOT to one, and configure a fresh build folder.")
if(ELEMTUNE_REQUIRE_CUDA)
  message(FATAL_ERROR ${problem})
endif()
message(WARNING "${problem} -DELEMTUNE_CUDA=OFF silences this.")
