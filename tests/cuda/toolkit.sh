# The build finds a toolkit whose nvcc is not on PATH, and says so when it has none.
. "$(dirname "$0")/../test.sh"
source=$1 toolkit=$(dirname "$(dirname "$2")")
configure() {
    rm -rf build
    env -u CUDACXX PATH=/usr/bin:/bin cmake -S "$source" -B build -DELEMTUNE_BUILD_COMMAND=OFF \
        -DELEMTUNE_CUDA=ON -DELEMTUNE_ONLY=exp "$@"
}

expect 0 configure -DCUDAToolkit_ROOT="$toolkit"
[ -d build/variants/cuda ] || fail "the module is not built"
expect 0 configure -DCMAKE_CUDA_COMPILER=
shows "No working CUDA compiler was found"
expect 1 configure -DCMAKE_CUDA_COMPILER= -DELEMTUNE_REQUIRE_CUDA=ON
shows "No working CUDA compiler was found"

# A toolkit that is too old is never asked to compile.
printf '#!/bin/sh\necho "Cuda compilation tools, release 11.8, V11.8.89"\n' >nvcc
chmod +x nvcc
expect 0 configure -DCMAKE_CUDA_COMPILER="$work/nvcc"
shows "CUDA 11.8 is too old"
[ ! -d build/variants/cuda ] || fail "the module is built"
expect 1 configure -DCMAKE_CUDA_COMPILER="$work/nvcc" -DELEMTUNE_REQUIRE_CUDA=ON
shows "CUDA 11.8 is too old"
