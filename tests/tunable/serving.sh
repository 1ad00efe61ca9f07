# What a program runs, with and without a table and a store.
. "$(dirname "$0")/common.sh"

describe '"DELAY": [1, 2, 80]' '"DELAY": 80'
build_program -DDELAY=80
runs "<80>" 8 64
serves 8,64 DELAY=80 default
expect 0 on tune
table=$(ls data/elemtune/tables/*.json)

# Each shape has its own winner, and others get that of the nearest.
runs "<1><2><1><2><80>" 8 64 64 8 3 100 1000 7 0 5
serves 1000,7 DELAY=2 table
serves 0,5 DELAY=80 default
CROWD=1 runs "<1>" 8 64
sed '/"kernel":/d' "$table" >empty.json
runs "<1><80><1>" 8 64 load empty.json 8 64 load "$table" 8 64

# The table and the store serve on a machine that has nothing else.
mkdir -p elsewhere/share
cp -r data/elemtune elsewhere/share
(export XDG_DATA_HOME=/nonexistent XDG_DATA_DIRS="$work/elsewhere/share" PATH=/nonexistent &&
    [ "$(./program 8 64)" = "<1>" ]) || fail "the copy does not serve"

# Whatever is missing, damaged or refused costs only speed.
is_default() {
    runs "<80>" 8 64
    serves 8,64 DELAY=80 default
    shows "$1"
}
(export ELEMTUNE_TABLE=none && is_default "no table is in use")
(export ELEMTUNE_KERNELS=none && is_default "turns the kernel store off" && expect 1 on audit && expect 2 on tune)
(export ELEMTUNE_KERNELS="$work" && is_default "no usable")
chmod g+w data/elemtune/kernels
is_default "others can write to it"
chmod g-w data/elemtune/kernels
truncate -s 5000 data/elemtune/kernels/*
is_default "it is damaged"
expect 0 on tune
runs "<1>" 8 64

if [ "$(id -u)" -eq 0 ] && ! findmnt -no OPTIONS -T . | grep -q nosuid; then
    chmod 755 .
    mkdir elsewhere/bin
    cp "$package"/lib/libelemtune.so.* elsewhere/bin # another user may not reach the build folder
    build_program -DDELAY=80 -Wl,-rpath,"$work/elsewhere/bin"
    mv program elsewhere/bin
    build_program -DDELAY=80
    chown nobody elsewhere/bin/program
    copied=$(ls "$work"/elsewhere/share/elemtune/tables/*.json)
    program=elsewhere/bin/program runs "<1>" load "$copied" 8 64
    chmod u+s elsewhere/bin/program
    program=elsewhere/bin/program runs "<80>" load "$copied" 8 64
fi

# A program's own shapes are recorded and tuned, and the old rows stay.
ELEMTUNE_RECORD=calls.jsonl runs "<2><2><1>" 40 30 40 30 30 40
grep -qF '{"kernel":"twice","shape":[40,30],"calls":10}' calls.jsonl || fail "$(cat calls.jsonl)"
expect 0 on tune --workload calls.jsonl
lacks "8,64"
for shape in 40,30 8,64; do
    expect 0 on explain $shape
    shows "the table names it for this shape"
done
expect 2 "$elemtune" tune --workload calls.jsonl
shows "tune them with --kernel"
sed -i s/twice/thrice/g calls.jsonl
expect 2 on tune --workload calls.jsonl
shows "has no call of twice_for"

# Tuning ops keeps the kernel's entry, and a row that is broken is refused with its place.
expect 0 "$elemtune" tune --op negative --dtype f32 --memory 1
runs "<1>" 8 64
sed -i 's/"shape":\[8,64\]/"shape":[8,0]/' "$table"
is_default 'shape 3: \"shape\" must be'

# A winner that is wrong at awkward shapes is kept from them, or the program would abort.
rm -r data
describe '"DELAY": [40], "FAULT": ["none", "even_only"]' '"DELAY": 40, "FAULT": "none"'
expect 0 on tune
serves 8,64 "DELAY=40 FAULT=even_only" table
build_program -DDELAY=40
runs "<40><40>" 8 64 9 63
