# A revision that leaves the table takes its trials and variants along, unless another table has them.
. "$(dirname "$0")/common.sh"

revise() {
    describe '"DELAY": [2, 200]' '"DELAY": 200' "\"compiler_version\": \"$1\""
    sed -i 's/, \[64, 8\]//' twice.kernel
}
has() { [ "$(find "$XDG_DATA_HOME" -name "$2" | wc -l)" -eq "$1" ] || fail "not $1 of $2: $(find "$XDG_DATA_HOME")"; }
revise 1
expect 0 on tune --output other.json
for revision in 1 2 3 4 5 6 7 8 9 10; do
    revise $revision
    expect 0 on tune
done
has 8 '*.trials'
has 9 '*.so'
revise 3
serves 8,64 DELAY=2 table
revise 1
export ELEMTUNE_TABLE=other.json
serves 8,64 DELAY=2 table
