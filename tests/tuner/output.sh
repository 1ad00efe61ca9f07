# No failure to write damages a table, and none that can be foreseen costs any measuring.
. "$(dirname "$0")/common.sh"

refused() {
    expect 2 tune --op first --output "$1"
    shows "$2"
    lacks "variants passed"
}
echo "my notes" >notes.json
mkfifo pipe.json
mkdir raw.measurements
refused absent/t.json "cannot write absent/t.json: No such file"
refused notes.json/t.json "Not a directory"
refused notes.json/ "cannot make the folder"
refused pipe.json "not a regular file"
refused raw.json "raw.measurements: it is not a regular file"
refused notes.json "that file is left as it is"
[ "$(cat notes.json)" = "my notes" ] || fail "the notes are gone"

# Two tuners at once.
tune --op first --output t.json >one.log 2>&1 &
expect 0 tune --op second --output t.json
wait $! || fail "$(cat one.log)"
serves t.json first scalar-quick table
serves t.json second scalar-quick table
expect 0 grep -c '"variants"' t.measurements
shows 2

sed 's/"cpu":"/&other-/' t.json >foreign.json
refused foreign.json "it is for another machine: its cpu is 'other-"
expect 0 env ELEMTUNE_TABLE=foreign.json "$elemtune" explain sin f32 8
shows "source     default"
shows "note       passed over foreign.json: it is for another machine: its cpu is 'other-"

# A disk that fills up: the limit of one block lets the trial write pass, but not the table.
sed 's/"fingerprint"/"padding": "'"$(printf '%2000s' '')"'", &/' t.json >full.json
cp full.json before.json
(
    ulimit -f 1
    tune --op first --fresh --output full.json || echo "exit $?"
) 2>&1 | cat >printed
shows "full.json: File too large"
shows "exit 2"
cmp full.json before.json || fail "the table changed"
[ -z "$(find . -name '.*.new' -o -name '.*.lock')" ] || fail "files were left behind"
