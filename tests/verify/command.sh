# What `elemtune verify` prints, and its exit codes.
. "$(dirname "$0")/../test.sh"
elemtune=$1 faulty=$2
verify() { "$elemtune" verify --samples 2000 "$@"; }
quietly() { "$@" 2>/dev/null; }

expect 0 verify --op SIN,erfc --dtype f64,bf16
shows "max ULP"
shows "Wrong: 0."
lacks WRONG
grep -qE '^erfc +bf16 +scalar +scalar +6[0-9]{4} +0.5 +0.5 +ok' printed || fail "no row for erfc"

expect 1 verify --plugin "$faulty" --op atan --dtype f32 --variant faulty-zero_sign
shows "WRONG"
shows "f32 faulty-zero_sign: atan(-0x0p+0) gave 0x0p+0 for -0x0p+0"
shows "Variants checked: 1. Wrong: 1."
expect 0 verify --plugin "$faulty" --variant fine-
shows "Variants checked: 3. Wrong: 0."

expect 1 quietly verify --plugin "$faulty" --op atan --dtype f32 --json
python3 - <<'END' || fail "unexpected JSON: $(cat printed)"
import json
document = json.load(open("printed"))
rows = {row["variant"]: row for row in document["results"]}
assert document["passed"] is False
assert rows["scalar"]["passed"] and rows["scalar"]["failure"] is None
assert rows["scalar"]["inputs"] > 2000 and rows["fine-fast"]["bound"] == 4
assert 1.4 < rows["faulty-one_up"]["max_ulp"] <= 1.5 and not rows["faulty-one_up"]["passed"]
assert rows["faulty-zero_sign"]["max_ulp"] is None
assert rows["faulty-zero_sign"]["worst_input"] == "-0x0p+0"
END

expect 0 verify --op erfc,conj --dtype f16,c64 --markdown
shows '| Op | `f16` | `c64` |'
shows '| `conj` | 0 | 0 |'
shows '| `erfc` | 0.5 | - |'
expect 1 verify --plugin "$faulty" --op conj --dtype f16 --markdown
shows '| `conj` | **1** |'
shows '**Wrong:** `f16` `faulty-one_input_f16`'

# A seed repeats its samples, and another seed draws others.
for run in 1 1-again 2; do
    verify --op tanh --dtype f64 --seed "${run%-again}" >"$run"
done
expect 0 cmp 1 1-again
expect 1 cmp 1 2

refuses() {
    message=$1
    shift
    expect 2 verify "$@"
    shows "$message"
}
refuses "sine" --op sine
refuses "no selected op has kernels" --op erfc --dtype c64
refuses "no selected variant" --variant no-such
refuses "--samples needs a whole number" --samples 0
refuses "--seed needs a whole number" --seed -1
refuses "exclude each other" --json --markdown
to_full_disk() { verify --op abs --dtype f32 >/dev/full; }
expect 2 to_full_disk
