# Tuning for the calls that a program made.
. "$(dirname "$0")/common.sh"

# `bench --dispatch` is a program that makes public calls.
expect 0 env ELEMTUNE_RECORD=calls.jsonl "$elemtune" bench --plugin "$plugin" --dispatch \
    --op second --dtype f32 --size 700 --repetitions 2
expect 0 tune --workload calls.jsonl --output t.json
shows "[1/1] second f32"
awk '/^Expected gain on the workload/ && $6 + 0 > 1 { found = 1 } END { exit !found }' printed ||
    fail "no gain in: $(cat printed)"
serves t.json second scalar-quick table

# It resumes like any run, whatever an editor did to the file; and a plain run keeps its entries.
{ printf '\357\273\277\r\n' && tr '[:lower:]' '[:upper:]' <calls.jsonl | sed 's/,/,\r\n/g'; } >saved.jsonl
for more in "--workload calls.jsonl" "--workload saved.jsonl" "--op second"; do
    expect 0 tune $more --output t.json
    shows "Already up to date in t.json: 1"
done

# Records add up, and the cell that takes most time goes first.
row() { echo "{\"format\": \"elemtune-workload\", \"version\": 1, \"calls\": [{$1}]}"; }
row '"op": "first", "dtype": "f32", "from": 1, "calls": 1, "elements": 1' >>calls.jsonl
row '"op": "second", "dtype": "f32", "from": 1024, "calls": 1e9, "elements": 1.5e12' >>calls.jsonl
row '"op": "third", "dtype": "f32", "from": 1, "calls": 1, "elements": 1' >>calls.jsonl
expect 0 tune --workload calls.jsonl --output t.json
shows "[1/2] second f32"
shows "[2/2] first f32"
shows "passing over third on f32, which is not registered"

: >empty.jsonl
head -c 70 calls.jsonl >cut.jsonl
sed '2s/"version": 1/"version": 2/' calls.jsonl >new.jsonl
echo "[$(head -1 calls.jsonl)]" >array.jsonl
for case in "empty.jsonl:it is empty" "cut.jsonl:record 1" "array.jsonl:it is an array" \
    "new.jsonl:record 2: its \"version\"" \
    "t.json:not a workload" "absent:No such file"; do
    expect 2 tune --workload "${case%%:*}" --output none.json
    shows "${case#*:}"
done
expect 2 tune --workload calls.jsonl --op cos --output none.json
shows "no selected cell is in the workload"

# An error names the row and the key, whether the value is wrong or missing.
good='"op": "sin", "dtype": "f32", "from": 1, "calls": 1, "elements": 1'
for bad in '"op": 1' '"dtype": null' '"device": []' '"device": "gpu"' '"device": ""' '"tier": "best"' \
    '"from": "1"' '"calls": -1' '"elements": 0.5'; do
    row "$good}, {$bad, $(echo "$good" | sed "s/${bad%%:*}/\"was\"/")" >bad.jsonl
    expect 2 tune --workload bad.jsonl --output none.json
    shows "record 1: row 2 of \"calls\": ${bad%%:*} must be"
done
row '"op": "sin", "dtype": "f32", "from": 1, "calls": 1' >bad.jsonl
expect 2 tune --workload bad.jsonl --output none.json
shows '"elements" must be'

for twice in '"calls": 2' '"Calls": 2'; do
    row "$good, $twice" >bad.jsonl
    expect 2 tune --workload bad.jsonl --output none.json
    grep -qE "duplicate object key|a key twice" printed || fail "$(cat printed)"
done

# Nothing else is passed over without a word.
{
    row "$good"', "device": "CUDA"'
    row "$good"', "device": "offload:Some GPU", "teir": "fast"'
    row '"op": "first", "dtype": "f64", "from": 1, "calls": 1, "elements": 1'
    row '"op": "first", "dtype": "f32", "from": 1, "calls": 0, "elements": 9'
    row '"op": "fourth", "dtype": "f32", "from": 1, "calls": 1, "elements": 1'
} | cat calls.jsonl - >odd.jsonl
expect 0 tune --workload odd.jsonl --output t.json
for warning in "with --device cuda" "with --device offload" 'the key "teir"' "third on f32" \
    "fourth on f32" "first on f64, which has no kernels" "rows that count no calls"; do
    shows "$warning"
done

# Neither a name nor the parser's quotation can steer the terminal.
row '"op": "a\u001b[2J\u000a\u009bb", '"${good#*,}" >escapes.jsonl
expect 2 tune --workload escapes.jsonl --output none.json
shows "over a?[2J???b on f32"
printf '{\033[2J' >escapes.jsonl
expect 2 tune --workload escapes.jsonl --output none.json
shows "near '?'"
