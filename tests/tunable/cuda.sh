# A kernel for a GPU. The emulated one's memory is the host's, so plain loops stand in for launches.
# With nvcc, the third argument, examples/kernels/cuda is built too, but what it launches cannot run.
. "$(dirname "$0")/common.sh"

describe '"DELAY": [1, 40], "FAULT": ["none", "lazy", "overrun", "scribble"]' '"DELAY": 40, "FAULT": "none"' \
    '"device": "cuda", "constraints": "FAULT == none || DELAY == 1"'
expect 1 on tune
shows "FAULT=lazy is left out: at 8,64, it is wrong: in array 2, element 511 was not written"
shows "FAULT=overrun is left out: at 8,64, it wrote outside array 2, past its end"
shows "FAULT=scribble is left out: at 8,64, it wrote to array 1, which is an input"
grep -q '"device":"cuda:Emulated GPU A"' data/elemtune/tables/*.json || fail "no entry for the GPU"
serves 8,64 "DELAY=1 FAULT=none" table
expect 0 on explain 8,64 --device cuda:1
shows "source     default"
expect 0 on bench --repetitions 2
build_program -DDELAY=40
runs "<1>" 8 64
EMULATED_FAULT=driver runs "<40>" 8 64
(export EMULATED_FAULT=driver && expect 2 on tune && shows "no NVIDIA driver is installed")

[ -n "${3-}" ] || exit 0
expect 0 cmake -G Ninja -S "$here/../../examples/kernels/cuda" -B example -Delemtune_DIR="$package" \
    -DCMAKE_CUDA_COMPILER="$3" -DCMAKE_CUDA_ARCHITECTURES=90
expect 0 cmake --build example
kernel=example/transpose.kernel
expect 1 on tune
shows "it left no finite number in any output"

# nvcc's own commands, all the way to a program.
mv twice.c twice.cu
mv program.c program.cu
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(own CUDA)
find_package(elemtune REQUIRED)
elemtune_add_kernel(twice SOURCE twice.cu HEADER twice.h HARNESS trial.c
  KNOBS DELAY=1,40 DEFAULT DELAY=40 SIZES rows columns SHAPES 8,64)
add_executable(program program.cu)
target_link_libraries(program PRIVATE twice)
END
expect 0 cmake -G Ninja -B build -Delemtune_DIR="$package" -DCMAKE_CUDA_COMPILER="$3" -DCMAKE_CUDA_ARCHITECTURES=90
expect 0 cmake --build build
kernel=build/twice.kernel program=build/program
expect 0 on tune
runs "<1>" 8 64
