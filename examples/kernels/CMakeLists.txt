cmake_minimum_required(VERSION 3.21)
project(kernel_examples LANGUAGES C)

find_package(elemtune REQUIRED)
add_compile_options(-O3 -march=native)

# The default is what a careful programmer might write: tiles that fit the first cache, and SSE's blocks.
elemtune_add_kernel(transpose
  SOURCE transpose/transpose.c HEADER transpose/transpose.h HARNESS transpose/trial.c
  KNOBS HEIGHT=4,8,16,32,64,128,256,512 WIDTH=4,8,16,32,64,128,256,512 BLOCK=1,4,8,16
        TILES_DOWN=0,1 BLOCKS_DOWN=0,1 AHEAD=0,16,64
  CONSTRAINTS "BLOCK <= HEIGHT && BLOCK <= WIDTH"
  DEFAULT HEIGHT=32 WIDTH=32 BLOCK=4 TILES_DOWN=0 BLOCKS_DOWN=0 AHEAD=0
  SIZES rows columns
  SHAPES 64,64 1000,1000 1024,1024 65536,12)

# The default is the usual one for AVX2: a block of 6 by 16 in registers, on a packed panel of B.
elemtune_add_kernel(gemm
  SOURCE gemm/gemm.c HEADER gemm/gemm.h HARNESS gemm/trial.c
  KNOBS LANES=4,8,16 ROWS=1,2,3,4,6,8,12,14 VECTORS=1,2,3,4 DEPTH=64,128,256,512 PANEL=4,16,64 PACK=0,1
        UNROLL=1,4
  CONSTRAINTS "ROWS * VECTORS <= 28"
  DEFAULT LANES=8 ROWS=6 VECTORS=2 DEPTH=256 PANEL=16 PACK=1 UNROLL=4
  SIZES m n k
  SHAPES 64,64,64 512,512,512 8,1024,1024 2048,32,256)

# The default takes two rows of two AVX2 vectors at a time.
elemtune_add_kernel(stencil
  SOURCE stencil/stencil.c HEADER stencil/stencil.h HARNESS stencil/trial.c
  KNOBS LANES=4,8,16 ROWS=1,2,3,4,6,8,12 VECTORS=1,2,3,4 STRIP=192,768,3072,12288 AHEAD=0,64,256,1024
        ACROSS_FIRST=0,1
  CONSTRAINTS "ROWS * VECTORS <= 24"
  DEFAULT LANES=8 ROWS=2 VECTORS=2 STRIP=3072 AHEAD=0 ACROSS_FIRST=0
  SIZES rows columns
  SHAPES 64,64 512,512 2048,2048 8192,48)

add_executable(app main.c)
target_link_libraries(app PRIVATE transpose gemm stencil)
