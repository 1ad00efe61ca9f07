# A variant that is wrong, crashes or hangs is reported and left out, and the run goes on.
. "$(dirname "$0")/common.sh"

RIVALS="first:wrong first:crash first:late first:error first:hang second:lazy"
expect 1 tune --op first,second --hang-after 2 --output t.json
shows "first f32: scalar-wrong is left out: first("
shows "scalar-crash is left out: it crashed"
shows "scalar-late is left out: it crashed"
shows "scalar-error is left out: it returned an error"
shows "scalar-hang is left out: it hung for more than 2 s"
shows "second f32: scalar-lazy is left out: its results for"
shows "Tuned 2 entries"
shows "left out: 6"
expect 1 grep -E 'wrong|crash|late|error|hang|lazy' t.json
serves t.json first scalar-slow table
serves t.json second scalar-slow table
expect 0 "$elemtune" report t.json
shows "left out: it hung"

# The same for a rival of a built-in op that is as fast as a copy.
RIVALS="sin:wrong"
expect 1 tune --op sin --tier accurate --output sin.json
shows "sin f32: scalar-wrong is left out: sin("
shows "Speed over a plain libm loop"
expect 0 grep -c '"op":"sin"' sin.json
expect 1 grep wrong sin.json

# verify tries what serves on long arrays too.
RIVALS="first:lazy"
expect 0 "$elemtune" verify --plugin "$plugin" --op first --samples 2000 t.json
sed 's/scalar-slow/scalar-lazy/' t.json >lazy.json
expect 1 "$elemtune" verify --plugin "$plugin" --op first --samples 2000 lazy.json
shows "a call on 70001 elements, which must agree"

# bench times no variant that would end it.
RIVALS="first:crash"
expect 0 "$elemtune" bench --plugin "$plugin" --op first --size 64 --repetitions 1
shows "scalar-crash is left out: it crashed"
shows "* scalar-slow"

# An audit finds a slow choice, and one that has gone wrong since.
RIVALS="first:quick"
expect 1 "$elemtune" audit $small --op first --sizes 3 t.json
shows "scalar-quick"
shows "Too slow: first f32"
RIVALS="first:wrong"
sed 's/scalar-slow/scalar-wrong/' t.json >wrong.json
expect 1 "$elemtune" audit $small --op first --sizes 3 wrong.json
shows "scalar-wrong is left out"
RIVALS="first:quick"
sed 's/scalar-slow/scalar-quick/' t.json >right.json
expect 0 "$elemtune" audit $small --op first --sizes 3 right.json
shows "0.00% (geometric mean); 100.0% of cases"
