# Shards split the work, and merge gives each class of machine its table.
. "$(dirname "$0")/common.sh"

for i in 1 2 3; do
    expect 0 tune --op first,second --shard $i/3 --output shard$i/
done
shows "Nothing falls to this shard"
expect 0 sh -c 'cat shard*/*.json | grep -c "\"op\""'
shows 2
name=$(basename shard1/*.json)
sed 's/"cpu":"/&other-/; s/scalar-quick/scalar-theirs/' "shard1/$name" >other-host.json

expect 0 "$elemtune" merge shard1 shard2 shard3 other-host.json --output fleet
serves fleet first scalar-quick table
serves fleet second scalar-quick table
expect 0 grep -l scalar-theirs fleet/*.json
shows "fleet/other-"
lacks "fleet/$name"
expect 0 "$elemtune" report "fleet/$name"
lacks "No timings"
expect 0 tune --op first,second --output fleet
shows "Already up to date in fleet/$name: 2"

# The order of shards does not matter. Of two entries for one cell, the later input's stays.
expect 0 "$elemtune" merge shard3 shard2 shard1 --output reversed
cmp "fleet/$name" "reversed/$name" || fail "the order mattered"
sed 's/scalar-quick/scalar-slow/' "shard1/$name" >newer.json
expect 0 "$elemtune" merge shard1 newer.json --output fleet
serves fleet first scalar-slow table
serves fleet second scalar-quick table

# Of two entries in one table the first serves, so that one stays.
sed '/"op"/{p;s/^/,/;s/scalar-quick/scalar-slow/;}' "shard1/$name" >twice.json
expect 0 "$elemtune" merge twice.json --output once
shows "two entries for first on f32"
serves once first scalar-quick table

# One bad input stops it all.
head -c 100 newer.json >cut.json
expect 2 "$elemtune" merge shard1 cut.json --output none
shows "cut.json: it is cut short"
echo '{"benchmarks": []}' >newer.measurements
expect 2 "$elemtune" merge shard1 newer.json --output none
shows "newer.measurements: elemtune did not write it"
[ ! -e none ] || fail "it wrote something"
expect 2 "$elemtune" merge shard1
shows "--output FOLDER"
