# The reductions are recorded, tuned and compared as other ops are, and formulas with them compiled.
. "$(dirname "$0")/../test.sh"
elemtune=$1 library=$2
export XDG_DATA_HOME="$work/data" HWLOC_SYNTHETIC="core:1 pu:1"

expect 0 env ELEMTUNE_RECORD=calls.jsonl "$elemtune" bench --dispatch --op softmax --dtype f32 \
    --size 700 --repetitions 2
expect 0 "$elemtune" tune --workload calls.jsonl --memory 1 --output t.json
shows "[1/1] softmax f32"
expect 0 env ELEMTUNE_TABLE=t.json "$elemtune" explain softmax f32 700 --json
shows '"source": "table"'
shows -strands

# On a busy machine any verdict may come.
"$elemtune" compare "$library" "$library" --op sum --dtype f32 --budget 3 --json gate.json >printed 2>&1 || true
grep -q '"sum' gate.json || fail "sum was not compared: $(cat printed)"

formula='sum((x - y)**2 / y, axis=-1)'
expect 0 "$elemtune" explain "$formula" f32 100000
grep -q '^\(avx\|neon\).* divide' printed || exit 0 # a scalar step is never compiled
expect 0 "$elemtune" tune --formula "$formula" --dtype f32 --memory 1 --budget 60
shows "Tuned 1 formula"
expect 0 "$elemtune" tune --formula "$formula" --dtype f32
shows "already in the kernel store: 1"
