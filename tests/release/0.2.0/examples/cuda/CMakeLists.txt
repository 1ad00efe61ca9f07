cmake_minimum_required(VERSION 3.21)
project(on_gpu C)

find_package(elemtune REQUIRED)
find_package(CUDAToolkit REQUIRED)

add_executable(on_gpu main.c)
target_link_libraries(on_gpu PRIVATE elemtune::elemtune CUDA::cudart)
