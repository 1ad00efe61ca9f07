# The other commands with --kernel, and the gate.
. "$(dirname "$0")/common.sh"

describe '"DELAY": [1, 2, 80]' '"DELAY": 80'
expect 3 on audit
expect 2 on report
expect 0 on tune
table=$(ls data/elemtune/tables/*.json)

expect 0 on verify
shows "Settings checked: 3 of 3. Wrong: 0."
expect 0 on verify --json
shows '"general": true'
expect 0 on bench --size 9,70 --repetitions 3 --output times.json
shows "DELAY=1"
grep -q '"name":"twice/9,70/served_median"' times.json || fail "$(cat times.json)"
expect 0 on audit --sizes 2
shows "Cases: 4. Findings: 0."
expect 0 on report --output page.html
for part in "95% interval" "progress of the search" "how much it mattered" "<td>64,8<td>DELAY=2"; do
    grep -qF "$part" page.html || fail "no '$part' in the page"
done
sed 's/DELAY=1/DELAY=0/; s/DELAY=2/DELAY=1/; s/DELAY=0/DELAY=2/' "$table" >swapped.json
expect 1 on audit swapped.json --sizes 1
shows "(too slow)"

for usage in "explain 8" "explain 8,x" "explain" "bench --size 8" "tune --op sin" "verify --exhaustive" \
    "report --output $table" "verify --variant absent"; do
    # shellcheck disable=SC2086
    expect 2 on $usage
done
expect 2 "$elemtune" tune --trials 3

# revise FOLDER SED-SCRIPT
revise() {
    mkdir "$1"
    cp twice.h trial.c twice.kernel "$1"
    sed "$2" twice.c >"$1/twice.c"
}
revise slower 's/delay \* n :/3 * delay * n :/'
expect 1 "$elemtune" compare twice.kernel slower/twice.kernel --budget 20
shows "twice/8,64/default"
shows "twice/64,8/DELAY=2"
expect 0 "$elemtune" compare slower/twice.kernel twice.kernel --budget 20
revise wrong 's/OFFSET 0/OFFSET 1/'
expect 1 "$elemtune" compare twice.kernel wrong/twice.kernel
shows "it is wrong"
