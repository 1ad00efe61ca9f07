# Partial tunes, staleness, budgets and interruptions.
. "$(dirname "$0")/common.sh"

# The first table can be made under ELEMTUNE_STRICT, and goes where the runtime looks.
export ELEMTUNE_STRICT=1
expect 2 "$elemtune" explain sin f32 8
shows "ELEMTUNE_STRICT is set"
expect 0 "$elemtune" list --op sin
expect 0 tune --op first
lacks "libm"
shows "Speed over the untuned default"
table=$(ls data/elemtune/tables/*.json)
expect 0 "$elemtune" explain --plugin "$plugin" first f32 1000
shows "variant    scalar-quick"
shows "runner-up  scalar-slow, "
shows "% slower"
shows "table      $work/$table"
unset ELEMTUNE_STRICT
mv "$table" t.json

# Tuning one op keeps the others.
first=$(entry t.json first)
expect 0 tune --op second --output t.json
[ "$(entry t.json first)" = "$first" ] || fail "tuning second changed first"
serves t.json second scalar-quick table
expect 0 tune --op first,second --output t.json
shows "Already up to date in t.json: 2"
lacks "Tuned"

# Only what changed is stale: a revised kernel, one that went, or more cores to try.
for RIVALS in "first:quick second:revised" "first:quick"; do
    expect 0 tune --op first,second --output t.json
    shows "[1/1] second f32"
    [ "$(entry t.json first)" = "$first" ] || fail "first was not stale"
done
serves t.json second scalar-slow table
HWLOC_SYNTHETIC="core:2 pu:1"
expect 0 tune --op first --output t.json
shows "Tuned 1 entry"
HWLOC_SYNTHETIC="core:1 pu:1"
expect 0 tune --op first --output t.json
lacks "Tuned"

# A variant that was left out is checked again by each run, and comes back once it passes.
RIVALS="first:frail"
export SPOILT=1
expect 1 tune --op first --output spoilt.json
expect 0 tune --op first --output spoilt.json
shows "scalar-frail is left out"
lacks "Tuned"
serves spoilt.json first scalar-slow table
unset SPOILT
expect 0 tune --op first --output spoilt.json
lacks "Already up to date"
serves spoilt.json first scalar-frail table
expect 1 grep left_out spoilt.json

# Nor does an entry stay if its own variant now fails, though no more fail than before.
RIVALS="first:frail first:wrong"
expect 1 tune --op first --output swapped.json
sed -i 's/"left_out":1/"left_out":2/' swapped.json
expect 1 env SPOILT=1 "$elemtune" tune $small --op first --output swapped.json
serves swapped.json first scalar-slow table

# Release 0.1.0 did not record what it left out, so its entries are due. It gave this stamp.
RIVALS="first:quick"
sed 's/"stamp":[0-9]*/"stamp":2685864925/' t.json >old.json
expect 0 tune --op first --output old.json
shows "Tuned 1 entry"

# `first` has more to choose from, so it goes first. The tuner is then stopped inside `second`.
RIVALS="first:quick first:wrong second:hang"
stop_with() {
    rm -f hanging
    signal=$1
    shift
    "$elemtune" tune $small --op second,first --hang-after 600 "$@" >printed 2>&1 &
    wait_for test -e hanging
    kill "-$signal" $!
    ! wait $! || fail "it ended as if nothing had happened"
}
stop_with TERM --output stopped.json
shows "Interrupted with 1 of 2 entries still to do"
serves stopped.json first scalar-quick table
RIVALS="first:quick first:wrong second:quick"
expect 0 tune --op first,second --output stopped.json
shows "[1/1] second f32"

RIVALS="first:quick first:wrong second:hang"
stop_with KILL --output stopped.json --fresh
serves stopped.json first scalar-quick table

# What --fresh did not reach still serves, and is due.
stop_with TERM --output stopped.json --fresh
shows "Run it again without --fresh"
RIVALS="first:quick first:wrong second:quick"
serves stopped.json second scalar-quick table
expect 0 tune --op first,second --output stopped.json
shows "[1/1] second f32"

# The budget holds even inside a kernel that never returns.
RIVALS="second:hang"
expect 3 timeout 60 "$elemtune" tune $small --op second --hang-after 600 --budget 0.3 --output late.json
shows "The budget ran out with 1 of 1"
[ ! -e late.json ] || fail "it wrote a table of nothing"

for bad in "--budget 0" "--budget soon" "--shard 0/2" "--shard 3/2" "--shard 1" "--tier best" \
    "--op third" "--memory 1e15"; do
    expect 2 tune $bad
    shows "${bad% *}"
done
expect 2 env HWLOC_SYNTHETIC=nonsense "$elemtune" tune --op sin
shows "describes no topology"
