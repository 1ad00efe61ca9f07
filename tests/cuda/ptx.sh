# Interprets the PTX that nvcc made for the module, and compares every cell's bits with the CPU's.
. "$(dirname "$0")/../test.sh"
module=$1 compare=$2
command -v cuobjdump >/dev/null || skip "cuobjdump is not installed"
newest=$(cuobjdump --list-ptx "$module" | grep -o 'sm_[0-9]*' | sort -V | tail -n 1)
[ -n "$newest" ] || skip "the module was built without PTX"
cuobjdump -ptx "$module" | awk -v arch="$newest" '/^arch = / { keep = $3 == arch } keep' >module.ptx
export EMULATED_PTX=module.ptx

expect 0 env EMULATED_ESTIMATE_ERROR=2 "$compare" 4096
cat "$work/printed"

# These refine the GPU's estimates, which may be off either way.
refining=$(awk '/\.entry/ { name = $0 } /\.approx/ { print name }' module.ptx |
    sed -E 's/.*[0-9]([A-Z][A-Z0-9_]*)_[a-z]+EE.*/\1/' | tr '[:upper:]' '[:lower:]' | sort -u)
for error in -2 -1 0 1; do
    # shellcheck disable=SC2086
    expect 0 env EMULATED_ESTIMATE_ERROR=$error "$compare" 4096 $refining
done

# It notices a wrong result, and a load past the end of an array.
sed 's/fma\.rn\.f64/sub.rn.f64/' module.ptx >wrong.ptx
expect 1 env EMULATED_PTX=wrong.ptx "$compare" 100 gelu
shows "gelu f64, dense, cuda-vector-b128-x2: at "
shows "Different: 1."
sed '/ld\.global\.v4/s/\];/+16];/' module.ptx >overrunning.ptx
expect 2 env EMULATED_PTX=overrunning.ptx "$compare" 100 gelu
shows "a load outside any allocation"
