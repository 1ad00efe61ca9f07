# The whole path of a compiled formula: record, tune and run.
. "$(dirname "$0")/../test.sh"
elemtune=$1 program=$2
export XDG_DATA_HOME="$work/data" XDG_CACHE_HOME="$work/cache"
store=$work/data/elemtune/kernels
"$elemtune" explain add f32 100 | grep -q scalar && skip "no vector ISA"

expect 0 env ELEMTUNE_RECORD=workload.jsonl "$program"
lacks compiled
shows "interpreted until 'elemtune tune'"
grep -q '"name":"rate","dtype":"f64","kind":"number"' workload.jsonl || fail "no variables"

expect 0 env CC=no-such-compiler "$elemtune" tune --workload workload.jsonl --memory 1
shows "No C compiler"
shows "Tuned 7 entries"
[ ! -e "$store" ] || fail "it made a store"

expect 0 env ELEMTUNE_KERNELS=none "$elemtune" tune --workload workload.jsonl --memory 1
shows "no kernel store"

cat workload.jsonl workload.jsonl >twice.jsonl
expect 0 "$elemtune" tune --workload twice.jsonl --memory 1
shows "[1/2] '# */"
shows "Measured gain on the workload's formulas"
[ ! -e planted ] || fail "the text reached a shell"
expect 0 "$elemtune" tune --workload twice.jsonl --memory 1
shows "Formulas already in the kernel store: 2"

# The interpreter's bits are those of the algorithms in the new table.
expect 0 env ELEMTUNE_KERNELS=none "$program"
lacks compiled
shows "turns the kernel store off"
grep ^bits printed >interpreted
expect 0 "$program"
shows compiled
grep ^bits printed | cmp - interpreted || fail "the bits differ"

for file in "$store"/*; do truncate -s 999 "$file"; done
expect 0 "$program"
lacks compiled
shows damaged
grep ^bits printed | cmp - interpreted || fail "the bits differ"

# A program finds what was tuned under other names, and with its variables in another order.
expect 0 "$elemtune" tune --formula '(a + 1) * (a + 2) * (a + 3) + a' --dtype f32 --memory 1
shows "Measured gain over the interpreter"
expect 0 "$program"
shows compiled

expect 2 "$elemtune" tune --formula 'exp(a' --dtype f32
shows "column 6"
expect 2 "$elemtune" tune --formula 'exp(a)'
shows "needs the dtype"
expect 2 env CC=false "$elemtune" tune --formula 'a * b' --dtype f32
shows "the compiler exited with 1"
sed 's/"kind":"number"/"kind":"matrix"/' workload.jsonl >faulty.jsonl
expect 2 "$elemtune" tune --workload faulty.jsonl
shows '"kind" must be array, scalar or number'
sed 's/"dtype":"f32","kind"/"dtype":"f8","kind"/g' workload.jsonl >foreign.jsonl
expect 0 "$elemtune" tune --workload foreign.jsonl --memory 1
shows "passing over '(x + 1)"

# A compiler that takes liberties changes the bits.
expect 1 env CC="cc -freciprocal-math" "$elemtune" tune --formula 'a / 3' --dtype f64 --memory 1
shows "stays interpreted"
expect 0 "$elemtune" explain 'a / 3' f64 1000
lacks compiled
