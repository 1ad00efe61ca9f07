cmake_minimum_required(VERSION 3.21)
project(cuda_kernel_example LANGUAGES C CUDA)

find_package(elemtune REQUIRED)

# The harness is the CPU's: the tuner puts its arrays on the GPU.
elemtune_add_kernel(transpose
  SOURCE transpose.cu HEADER ../transpose/transpose.h HARNESS ../transpose/trial.c
  KNOBS TILE=8,16,32,64 THREAD_ROWS=2,4,8,16 PADDING=0,1
  CONSTRAINTS "THREAD_ROWS <= TILE"
  DEFAULT TILE=32 THREAD_ROWS=8 PADDING=1
  SIZES rows columns
  SHAPES 256,256 2048,2048 65536,12)
