#!/bin/sh
# elemtune compare --run, on a program that reports times of its own.
# shellcheck source=tests/compare/support.sh
. "$(dirname "$0")/support.sh"
cp "$2" base && cp "$2" head

# run STATUS FAULT ARGUMENT...
run() {
    export FAULT="$2"
    code=$1
    shift 2
    rm -f visits hanging
    compare "$code" --run base head --budget 1 "$@"
}

run 0 '' -- 'from the user'
matches 'passed at a threshold of 3%: 11 same'
matches '^from the user/manual_time +same +1 ms +1 ms'
matches '^twin/manual_time #2 +same +5 ms'
matches '^fixed/iterations:3/manual_time +same +1 ms'
shows 'caf\xe9/manual_time'
shows 'Control, BASE against itself: 0 rows differ'

odd='-f<a[2], (b|c)*>+{1}?^$.\ for 2'
run 1 "$odd is slow" --json - -- --benchmark_filter='^.f|plain'
matches '"change_percent": 10\.0,'
[ "$(grep -c '"result"' printed)" = 2 ] || fail "the user's filter is lost: $(cat printed)"

# A slow start makes rows share their processes.
run 1 'summed is slow' -- --load-slowly
matches '^summed/repeats:3/manual_time +slower +1 ms +1\.1 ms +\+10\.0%'
matches ': 1 slower, 9 same'

# Bursts count, though no brief repetition is long enough to have one.
run 1 'plain has bursts' --budget 600 -- --benchmark_filter=plain
matches '^plain/manual_time +slower .* in long runs, .* \+0\.0% in brief ones'
matches 'in runs of [0-9]{3} calls'
run 0 'bursty has no bursts' --budget 600 -- bursty --benchmark_filter=bursty
matches '^bursty/manual_time +faster .* \+10\.0% in brief ones'

# A benchmark whose rounds alone use up the budget leaves time for the others' long runs.
run 0 '' --budget 3 -- laborious --benchmark_filter='laborious|plain'
matches 'The budget was too small.* The costliest is laborious/manual_time'
shows 'Timing 1 rows at length'

# The sides run at once only where that is harmless. Noise may leave a row unsure, but it is timed.
habit() {
    FAULT='' "$elemtune" compare --run base head --budget 2 --threshold 100 -- "+$1" \
        "--benchmark_filter=^$1" >printed 2>&1 9>told || [ $? = 3 ] || fail "$(cat printed)"
    matches "^$1 +(same|unsure|faster) +[0-9]"
}
for name in computing discarding exclusive fragile; do
    habit $name
    [ -s told ] || fail "the sides of '$name' never ran at once"
done
for name in threaded sleeping hungry writing saving updating permitting connecting nesting; do
    habit $name
    [ ! -s told ] || fail "the sides of '$name' ran at once"
done
[ ! -e nest ] || fail "a side was stopped halfway"

# A fault counts though only a joint run gets as far, and there is no time for a long one.
run 2 'computing crashes' --budget 0.01 -- +computing --benchmark_filter=^computing
matches 'head crashed \(Aborted\) in computing'
run 1 'computing fails' --budget 0.01 -- +computing --benchmark_filter=^computing
matches '^computing +error +in head: worn out'
run 3 'computing crashes once' --threshold 1000 -- +computing --benchmark_filter=^computing 8>crashed
matches '^computing +unsure .* HEAD crashed or gave an error beside BASE'

run 1 'computing naps' --budget 4 --threshold 100 -- +computing +fragile '--benchmark_filter=^computing|^fragile'
matches '^computing +slower'
matches '^fragile +(same|unsure|faster) +[0-9]'
run 1 'polling is slow' --budget 2 --threshold 30 -- polling --benchmark_filter=polling

# Different benchmarks run at once if there are cores for them, and never on one.
neighbours() {
    FAULT='' "$@" "$elemtune" compare --run base head --budget 3 --threshold 100 -- @a @b @c @d \
        '--benchmark_filter=^.$' >printed 2>&1 9>told || [ $? = 3 ] || fail "$(cat printed)"
    [ -s told ]
}
neighbours env || shows 'up to 1 at once'
! neighbours taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" || fail "two shared a core"

# Unlucky files do not count, and copies find what lies around their originals.
mkdir -p old/bin old/lib old/share links elsewhere temporary
cp "$2" old/bin/program && cp "$3" old/lib
touch old/bin/beside old/bin/program.data old/share/above links/program.data
cp -R old new
touch -d @0 new/bin/program new/lib/*
ln -s ../new/bin/program links/program
export FAULT='' TMPDIR="$PWD/temporary"
expect 0 new/bin/program --benchmark_filter=plain
shows ' 1100000 ns'
compare 0 --run old/bin/program links/program --budget 1 -- needy --benchmark_filter=needy
matches '^needy/manual_time +same .* \+0\.0%'
compare 3 --run old/bin/program new/bin/program --budget 1 -- listing homesick --benchmark_filter='listing|homesick'
matches '^listing/manual_time +unsure .* a copy of the program is far quicker'
matches '^homesick/manual_time +unsure .* a copy of the program gave no time'
"$elemtune" compare --run old/bin/program new/bin/program --budget 1 --threshold 100 -- stumbling \
    --benchmark_filter=stumbling >printed 2>&1 || [ $? = 3 ] || fail "$(cat printed)"
matches '^stumbling +(same|unsure|faster) +[0-9]'
mv new/lib/* elsewhere
compare 0 --run old/bin/program new/bin/program --budget 1 -- needy --benchmark_filter=needy
matches '^needy/manual_time +same .* \+0\.0%'
rm -r elsewhere
tidy() { [ -z "$(ls temporary)" ]; }
tidy || fail "copies are left behind"

# Errors that the way of running brings out on both sides are not HEAD's.
run 3 '' --budget 600 -- leader follower --benchmark_filter='leader|follower'
matches '^follower/manual_time +unsure +it gives no time on its own: no leader'
run 0 '' --budget 600 -- finite --benchmark_filter=finite
matches '^finite/manual_time +same'
run 1 'finite is slow' --budget 600 -- finite --benchmark_filter=finite
matches '^finite/manual_time +slower'

few=--benchmark_filter='plain|extra|method'
run 0 'extra is added' -- "$few"
matches '^extra/manual_time +added'
for when in '' ' late'; do
    run 1 "plain fails$when" --junit report.xml -- "$few"
    matches '^plain/manual_time +error +in head: no input'
    matches ': 1 error, 1 same'
    grep -q 'failures="1"' report.xml
    run 2 "plain crashes$when" -- "$few" --load-slowly
    matches 'head crashed \(Trace.*\) in plain/manual_time; its last words: no newline'
done
run 2 "$odd crashes"
shows " in $odd/manual_time;"
run 2 'plain exits'
matches 'head exited without complete results in JSON in plain/manual_time'
run 2 'prepared crashes in its set-up'
matches 'head crashed \(Aborted\) after summed/'

hanging() { [ -e hanging ] && [ "$(wc -l <hanging)" = 2 ]; }
gone() {
    while read -r pid; do
        [ ! -e "/proc/$pid" ] || return 1
    done <hanging
}
eventually() {
    for _ in $(seq 300); do
        ! "$1" || return 0
        sleep 0.1
    done
    fail "the processes are never $1"
}

run 2 'plain hangs' --timeout 2 -- --benchmark_filter=plain
matches 'head hung for more than the --timeout of 2 s in plain/manual_time'
hanging || fail "no daemon was started"
gone || fail "a process is left behind"

for signal in TERM KILL; do
    rm hanging
    "$elemtune" compare --run base head &
    eventually hanging
    kill -s $signal $!
    eventually gone
done

export FAULT='plain hangs late'
rm hanging
"$elemtune" compare --run base head &
eventually hanging
! tidy || fail "no copies were made"
kill -s KILL $!
eventually tidy
[ -e old/share/above ] || fail "an original was removed"

run 2 '' -- --benchmark_filter=nothing
matches 'base ran no benchmark.*Failed to match'
compare 2 --run base missing
matches 'missing cannot be run: No such file'
compare 2 --run base /bin/false
matches '/bin/false exited with 1'
compare 2 --run base head extra
matches "unexpected argument 'extra'"
compare 2 base head -- extra
matches 'only --run'
compare 2 base head
matches 'pass --run'
