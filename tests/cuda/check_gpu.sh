# tools/check-gpu chooses, resumes and packs its steps. All that it runs here is a stand-in.
source=$(cd "$(dirname "$0")/../.." && pwd)
. "$source/tests/test.sh"
mkdir -p tools bin build-gpu/bin build-gpu/lib build-gpu/example
cp "$source/tools/check-gpu" tools
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }
for program in bin/cmake bin/python3 bin/compute-sanitizer tools/make-python-package build-gpu/bin/elemtune \
    build-gpu/example/on_gpu build-gpu/lib/libelemtune_cuda.so; do
    stand_in $program 'echo "$@"'
done
stand_in build-gpu/bin/compare_with_cpu 'echo "Different: 1." && exit 1'
stand_in bin/nvidia-smi 'echo "9.0, Stand-in, 1.0"'
PATH=$work/bin:$PATH

expect 3 tools/check-gpu --within 110
shows "Failed: bits. Run this again for: peers-16 kernel verify tune peers-wide."
expect 1 tools/check-gpu
shows "== tune"
lacks "== example"
shows "bits: failed"
expect 0 tar -xOf build-gpu/results.tar.gz results/bits.txt results/build.txt results/peers-wide.txt
shows "Different: 1."
shows "CMAKE_CUDA_ARCHITECTURES=90"
shows "f64 c64 c128"

stand_in build-gpu/bin/compare_with_cpu true
expect 0 tools/check-gpu bits
lacks example
expect 0 tools/check-gpu
lacks "== bits"

# Another build starts again.
stand_in build-gpu/lib/libelemtune_cuda.so "# edited"
expect 0 tools/check-gpu
shows "== example"
expect 0 tools/check-gpu --results "my results" example
[ -f "my results.tar.gz" ] || fail "the results are not packed"

for arguments in peers --within "--within 1x" --results; do
    # shellcheck disable=SC2086
    expect 2 tools/check-gpu $arguments
done
stand_in bin/cmake "exec sleep 10"
expect 3 tools/check-gpu --within 1
shows "the build needs more time"
stand_in bin/cmake false
expect 2 tools/check-gpu
shows "the build failed"
stand_in bin/nvidia-smi 'echo "No devices were found" && exit 6'
expect 2 tools/check-gpu
shows "nvidia-smi finds no GPU"
