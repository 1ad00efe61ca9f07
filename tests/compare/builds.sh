#!/bin/sh
# elemtune compare on builds. Its thresholds are so far from the truth that noise cannot matter.
# shellcheck source=tests/compare/support.sh
. "$(dirname "$0")/support.sh"
library=$2 altered=$3 plugin_1=$4 plugin_2=$5

builds() {
    wanted=$1
    shift
    compare "$wanted" --dtype f32 --threshold 1e9 "$@"
}

mkdir -p folder/lib && cp "$library" folder/lib/libelemtune.so
builds 0 "$library" folder --op exp2
matches '^exp2 f32 n=16 +same'
matches '^exp2 f32 n=2048 +same'
matches 'Control, BASE against itself: 0 rows'
matches 'Smallest slowdown'
matches 'Accuracy: 0 rows'
winner=$(awk '$3 == "n=2048" && $4 == "same" { print $NF }' printed)

# That only HEAD's results change also shows that each side calls its own code.
export ALTER="exp2 f32 $winner spoil"
builds 1 "$library" "$altered" --op exp2,abs
matches '^exp2 f32 n=2048 +less accurate .* ULP, was 0\.'
misses '^abs .*less accurate'
builds 0 "$altered" "$library" --op exp2

ALTER="exp2 f32 $winner slow 20000"
builds 1 "$library" "$altered" --op exp2 --threshold 1000
matches '^exp2 f32 n=2048 +slower'
builds 0 "$altered" "$library" --op exp2 --threshold 1000
matches '^exp2 f32 n=2048 +faster'

if [ "$winner" != scalar ]; then
    ALTER="exp2 f32 scalar slow 20000"
    builds 0 "$library" "$altered" --op exp2 --threshold 1000
    matches '^exp2 f32 scalar +slower but unused'
    matches '^exp2 f32 [^ ]*-stream +same .*dispatched to at other sizes'

    streaming=$("$elemtune" explain exp2 f32 1e9 --json | sed -n 's/.*"variant": *"\([^"]*\)".*/\1/p')
    ALTER="exp2 f32 $streaming drop"
    builds 0 "$library" "$altered" --op exp2
    matches "^exp2 f32 n=[0-9]{6,} +winner changed .*, was $streaming"

    ALTER="exp2 f32 $winner drop"
    builds 0 "$library" "$altered" --op exp2
    matches "^exp2 f32 $winner +removed"
    matches "^exp2 f32 n=2048 +winner changed .*, was $winner"
    matches '^exp2 f32 scalar +same .* n=[0-9]+$'
fi

ALTER="divide f32 scalar slow 20000"
ELEMTUNE_ISA=scalar builds 1 "$library" "$altered" --op divide --threshold 500
matches '^formula f32 n=2048 a / sqrt.* slower'

builds 0 "$library" "$library" --op mean
matches '^mean f32 n=2048 +same'
matches '^formula f32 n=2048 a - mean.a. +same'

ALTER="exp2 f32 all drop"
builds 0 "$library" "$altered" --op exp2,abs
matches '^exp2 f32 +removed'
builds 0 "$altered" "$library" --op exp2,abs
matches '^exp2 f32 +added'

ALTER="exp2 f32 $winner crash"
builds 2 "$library" "$altered" --op exp2
matches 'crashed while .*altered.so ran exp2 f32'

builds 0 "$library" "$library" --plugin "$plugin_1" --op third
matches '^third f32 n=2048 +same'
builds 1 "$library" "$library" --base-plugin "$plugin_1" --plugin "$plugin_2" --op third
matches '^third f32 n=2048 +less accurate'

refuses() {
    builds 2 "$library" "$1"
    matches "$1.*$2"
}
refuses missing.so 'No such file'
: >empty.so && refuses empty.so empty
echo '{"benchmarks": [], "context": {"padding": "to the length of an ELF header"}}' >results.json
refuses results.json 'ELF'
head -c 20000 "$library" >cut.so && refuses cut.so damaged
cp "$plugin_1" plugin.so && refuses plugin.so 'not libelemtune'
echo 'int elt_explain(void) { return 1; }' >other.c
cc -shared -fPIC other.c -Wl,--no-as-needed,-rpath,"$(dirname "$library")" "$library" -o other.so
refuses other.so "another elt_call"
