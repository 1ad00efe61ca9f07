# Each group of tests/kernels fails on a variant with a fault of its kind.
. "$(dirname "$0")/../test.sh"
tests=$1
has_portable=$("$3" list --op atan --dtype f32 | grep -E 'avx|neon' || true)
export ELEMTUNE_PLUGINS="$2"

# finds GROUP OP DTYPE MESSAGE
finds() {
    expect 1 "$tests" "$1" "$2" "$3"
    shows "$4"
}
finds accuracy conj f16 "faulty-one_input_f16: conj(0x1.f34p-5)"
finds accuracy atan f32 "faulty-one_up: atan("
[ -z "$has_portable" ] || shows "faulty-portable: unlike"
finds special_values atan f32 "faulty-zero_sign: as a special value"
shows "faulty-nan_lost: as a special value"
finds faults cosh f64 "faulty-early_overflow: cosh("
finds gradients conj c64 "faulty-no_conjugate: at "
finds independence atan f32 "faulty-neighbour: beside"
shows "faulty-tail: in an array"
lacks "fine-"
finds loops conj f64 "faulty-clearing: in place"
finds loops real f64 "faulty-overrun: just after a guard page, a call on 7 elements wrote outside"
