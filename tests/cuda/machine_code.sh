# Reads the module's sm_90 code, which needs no GPU.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../test.sh"
module=$1
command -v cuobjdump >/dev/null || skip "cuobjdump is not installed"
expect 0 cuobjdump --list-elf "$module"
grep -q sm_90 "$work/printed" || skip "the module was not built for sm_90"
cuobjdump --list-ptx "$module" | grep -q '\.ptx' || fail "the module has no PTX"

# One line for each kernel: its list, its name, and its counts of the instructions that matter.
cuobjdump -sass -arch sm_90 "$module" >listing
awk '
    function flush() { if (name) print name, loads, stores, local }
    /Function :/ { flush(); name = $3; loads = stores = local = 0 }
    /LDG\.E\.128/ { loads++ }
    /STG\.E\.128/ { stores++ }
    / (STL|LDL)/ { local++ }
    END { flush() }' listing >kernels

[ "$(grep -c 6vector kernels)" -gt 100 ] || fail "too few vectorised kernels"
# Constant results need no input, and ptxas splits loads to skip the part that real or imag drops.
# The bools of a packet of wide elements fill less than 128 bits.
awk '/6vector/ && (($3 < 2 && !/_(f64|c64|c128)_.*(IS[A-Z]+|LESS|GREATER|EQUAL)_exact/) || ($2 < 2 && !/FILL|ZERO|_c(64|128)_.*(REAL|IMAG)_exact/))' kernels >narrow
[ ! -s narrow ] || fail "no 128-bit loads or stores in flight: $(cat narrow)"
awk '!/_(f64|c64|c128)_/ && $4 > 0' kernels >spilling
[ ! -s spilling ] || fail "16-bit or f32 kernels use local memory: $(cat spilling)"

# An H100 can issue about 44 instructions in the time that it takes to read and write a 16-bit
# element. A thread takes 16 of those. With a scalar, multiply moves no more bytes than these ops.
awk -f "$here/instructions.awk" listing >counts
within_budget() { # DTYPE OP COLUMN
    count=$(awk -v column="$3" "/_$1_.*[0-9]$2_[a-z]+EE/ { print \$column / 16 }" counts)
    echo "$1 $2: $count instructions an element"
    awk -v count="$count" 'BEGIN { exit !(count > 4 && count < 44) }' || fail "that is not under 44"
}
for dtype in bf16 f16; do
    for op in GELU ASINH SIGMOID; do within_budget $dtype $op 2; done
    within_budget $dtype MULTIPLY 3
done
