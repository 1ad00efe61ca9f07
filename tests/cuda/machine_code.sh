# Reads the module's sm_90 code, which needs no GPU.
. "$(dirname "$0")/../test.sh"
module=$1
command -v cuobjdump >/dev/null || skip "cuobjdump is not installed"
expect 0 cuobjdump --list-elf "$module"
grep -q sm_90 "$work/printed" || skip "the module was not built for sm_90"
cuobjdump --list-ptx "$module" | grep -q '\.ptx' || fail "the module has no PTX"

# One line for each kernel: its list, its name, and its counts of the instructions that matter.
cuobjdump -sass -arch sm_90 "$module" | awk '
    function flush() { if (name) print name, loads, stores, local }
    /Function :/ { flush(); name = $3; loads = stores = local = 0 }
    /LDG\.E\.128/ { loads++ }
    /STG\.E\.128/ { stores++ }
    / (STL|LDL)/ { local++ }
    END { flush() }' >kernels

[ "$(grep -c 6vector kernels)" -gt 100 ] || fail "too few vectorised kernels"
# Constant results need no input, and ptxas splits loads to skip the part that real or imag drops.
# The bools of a packet of wide elements fill less than 128 bits.
awk '/6vector/ && (($3 < 2 && !/_(f64|c64|c128)_.*(IS[A-Z]+|LESS|GREATER|EQUAL)_exact/) || ($2 < 2 && !/FILL|ZERO|_c(64|128)_.*(REAL|IMAG)_exact/))' kernels >narrow
[ ! -s narrow ] || fail "no 128-bit loads or stores in flight: $(cat narrow)"
awk '!/_(f64|c64|c128)_/ && $4 > 0' kernels >spilling
[ ! -s spilling ] || fail "16-bit or f32 kernels use local memory: $(cat spilling)"

# A compiler once dropped the path for huge angles, which only f16 can do without.
cuobjdump -ptx "$module" | awk '
    /^\.(visible \.)?(entry|func)/ { name = "" }
    /\.entry/ && /[0-9](SIN|COS|TAN|SINCOS|CIS)_poly/ && /_real_(bf16|f32|f64)_/ { calls[name = $NF] = 0 }
    name && /_rare/ { calls[name]++ }
    END { for (name in calls) print name, calls[name] }' >angles
grep -q CIS_poly angles || fail "no kernel of cis was found"
! grep ' 0$' angles || fail "these kernels never take their rare path"
