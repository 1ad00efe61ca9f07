# The same binary runs on CPUs without AVX-512 or AVX, whatever table it is given.
. "$(dirname "$0")/../test.sh"
probe=$1
command -v qemu-x86_64 >/dev/null || skip "qemu-user is not installed"
"$probe" table avx512-poly-x1 >native.json

for case in Nehalem:scalar Haswell:avx2- Haswell,-xsave:scalar; do
    run="qemu-x86_64 -cpu ${case%:*} $probe"
    expect 0 env ELEMTUNE_TABLE=native.json ELEMTUNE_ISA=avx512 $run
    shows "variant=${case#*:}"
    shows "it is for another machine"

    $run table avx512-poly-x1 >forged.json 2>/dev/null
    expect 0 env ELEMTUNE_TABLE=forged.json $run
    shows "variant=${case#*:}"
    shows "'avx512-poly-x1' cannot run here"
done
