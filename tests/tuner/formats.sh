# What we write meets the schema and the documented formats, and files of version 1 keep loading.
. "$(dirname "$0")/common.sh"
samples=$here/samples

expect 0 tune --op first,exp2 --output t.json
expect 0 "$elemtune" bench --plugin "$plugin" --op first --dtype f32 --size 64 --repetitions 3 \
    --output results.json
shows "scalar-quick"
expect 0 "$elemtune" report t.json --output page.html
expect 0 "$elemtune" report "$samples/table-v1.json" --output sample.html

# Names from a file stay text.
for suffix in json measurements; do
    sed "s/avx2-poly-x1/<script>'\\&/g; s/AMD EPYC/<img src=x>/" "$samples/table-v1.$suffix" \
        >"hostile.$suffix"
done
expect 0 "$elemtune" report hostile.json --output hostile.html
expect 0 /usr/bin/python3 "$here/formats.py" "$elemtune"

expect 0 "$elemtune" tune --workload "$samples/workload-v1.jsonl" --op abs --memory 1 --output w.json
shows "[1/1] abs f64"
expect 0 "$elemtune" compare "$samples/results-v1.json" "$samples/results-v1.json"
shows "exp2/f32/scalar/2048"

# The sample serves here once it has this machine's fingerprint.
sed "s/^\"fingerprint.*/$(grep '^"fingerprint' t.json | sed 's/[&/\]/\\&/g')/" \
    "$samples/table-v1.json" >ours.json
expect 0 env ELEMTUNE_TABLE=ours.json "$elemtune" explain tan c128 9 --json
shows '"source": "table"'
shows '"variant": "scalar"'

expect 0 "$elemtune" report ours.json
shows "there are no charts"
expect 0 "$elemtune" report t.json --op exp2
lacks "first f32"
expect 2 "$elemtune" report t.json --op cos
expect 2 "$elemtune" report t.json --output t.json
shows "is what the report is made from"
expect 2 "$elemtune" report
shows "no table is in use"
sed 's/"version":1/"version":2/' t.measurements >ours.measurements
expect 2 "$elemtune" report ours.json
shows 'its "version" is not the number 1'
sed 's/"op":"first"/&,"device":"gpu"/' t.json >mistyped.json
: >mistyped.measurements
expect 0 "$elemtune" report mistyped.json
shows "is missing or empty"
shows "This entry does not serve: its device does not exist."

# A report takes any table that can be read, and does without an overview that would be vast.
table_of() {
    sed '/^"entries"/q' t.json
    for dtype in $(seq "$2"); do
        seq "$1" | sed "s/.*/{\"op\": \"op&\", \"dtype\": \"d$dtype\", \"bands\": [[0, \"v\"]]},/"
    done
    printf '%s\n' '{"op": "a\u001b\u009bb", "dtype": "f32", "bands": [[0, "v"]]}]}'
}
table_of 120 40 >large.json
expect 0 "$elemtune" report large.json
shows "<a href=#e4800>"
shows '<h3>a\x1b\xc2\x9bb f32'
table_of 3000 1 >tall.json
expect 0 "$elemtune" report tall.json
shows "The overview is left out"
shows "id=e3000>"
