cmake_minimum_required(VERSION 3.21)
project(sweep_example LANGUAGES C)

find_package(elemtune REQUIRED)

elemtune_add_sweep(taylor
  SOURCE kernel.c KERNEL exp10_f32 ISA avx2
  SETUP add_exp10 OP exp10 DTYPE f32
  KNOBS DEGREE=4,5,6,7,8,9 CHAINS=1,2,3 UNROLL=1,2,3,4,5,6,7,8 PREFETCH=0,512
  CHANGES_BITS DEGREE CHAINS
  CONSTRAINTS "CHAINS * UNROLL <= 18"
  DEFAULT DEGREE=8 CHAINS=1 UNROLL=1 PREFETCH=0)
target_sources(taylor PRIVATE op.c)
