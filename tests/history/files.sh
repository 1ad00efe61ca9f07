#!/bin/sh
# elemtune history on result files.
# shellcheck source=tests/compare/support.sh
. "$(dirname "$0")/../compare/support.sh"

history() {
    code=$1
    shift
    expect "$code" "$elemtune" history "$@"
}

# Two machines take turns, and the names of the files run against their dates.
odd='<script>&\u001b'
mkdir runs
for day in $(seq 10 31); do
    cpus=$((4 + day % 2 * 4)) wobble=$((day * 7 % 5))
    {
        repetitions flat ns $((cpus * 250 + wobble))
        repetitions "$odd" ns $(((day < 20 || cpus == 8 ? 1000 : 1200) + wobble))
        repetitions creeping us $((800 + day * 10 + wobble))
        repetitions spike ns $((day == 16 || day == 31 ? 3000 : 1000 + wobble))
        [ "$day" -gt 13 ] || repetitions gone ns 5
        if [ "$day" = 24 ]; then
            echo '{"name":"better","error_occurred":true}'
        else
            repetitions better ns $((day < 22 ? 1000 : 500))
        fi
    } | save "runs/$((99 - day)).json" \
        "\"date\":\"2025-01-${day}T12:00:00+01:00\",\"num_cpus\":$cpus,\"host_name\":\"$day\""
done
echo 'not a result' >runs/notes.txt

history 1 runs --html page.html --json report.json
matches '^<script>&\\x1b: slower, \+19\.9% .* on machine 2'
matches '^    step of \+19\.9% at runs/79\.json'
matches '^    drift of \+2[0-9]\.[0-9]%'
matches '^    step of -50\.0% at runs/76\.json'
matches 'the newest run is \+199'
matches '^Machine 1: 8 CPUs'
matches '22 files failed .*: 3 slower, 5 same, 2 faster, 2 gone'
matches '^    last seen in runs/87\.json'
misses '^flat'

expect 0 tr -d ' \n' <report.json
matches '"changes":\[\{"name":"creeping","machine":1,"at":null,"change_percent":21\.'
matches '"at":"runs/79\.json","change_percent":19\.9'

expect 0 cat page.html
lacks '<script'
shows '<h3>&#60;script&#62;&#38;\x1b</h3>'
[ "$(grep -c '<svg' page.html)" = 12 ] || fail "not a chart for each series"
[ "$(grep -o 'class=step' page.html | wc -l)" = 3 ] || fail "not a mark for each step"
shows '>2025-01-31</text>'
grep -m 1 '<section' page.html | grep -q 'slower.><h3>creeping' || fail "the worst is not first"

# Files go in the order given, which here is backwards in time.
history 1 runs/*.json
matches '^better: slower, \+100\.0%'
history 0 runs --threshold 30%
history 0 runs --cpu-time
history 1 runs --same-machine --json -
misses '"machine": 2|history of'
history 3 runs/7[0-3].json
matches 'needs 5 runs'

# levels FOLDER TIME COUNT...: a TIME may be "error" or "absent". The files are named from 11.
levels() {
    folder=$1 run=10
    mkdir "$folder"
    shift
    while [ $# -gt 0 ]; do
        for _ in $(seq "$2"); do
            run=$((run + 1))
            case $1 in
            absent) repetitions other ns 5 ;;
            error) echo '{"name":"b","error_occurred":true,"error_message":"no disk"}' ;;
            *) repetitions b ns $(($1 * (995 + run * 7 % 11))) ;;
            esac | save "$folder/$run.json" "\"date\":\"2025-01-01T12:$run:00Z\""
        done
        shift 2
    done
}
levels half-lost 500 6 100 6 200 6
history 1 half-lost --html page.html
matches '^b: slower, .* from its best of'
grep -q '<g class=slower>' page.html || fail "the step back is not drawn as a loss"
levels wild-first 98 10 135 1 116 6
history 1 wild-first
matches 'at wild-first/21.json, or anywhere from wild-first/21.json to wild-first/22.json'
levels newest 100 8 200 2
history 1 newest
matches 'at newest/19.json$'
levels failing 100 6 error 6
history 1 failing
matches 'errors since failing/17.json: no disk'
levels deleted 100 5 150 5 absent 6
history 0 deleted
levels undone 100 6 130 6 100 6
history 0 undone
levels filtered 100 6 200 6 absent 2
history 1 filtered
levels worsening 100 12 300 1 900 1
history 1 worsening
matches 'step of \+(19|20)[0-9.]+% at worsening/23.json$'
matches 'the newest run is'
levels chaotic 100 3 1000 1 10000 1
history 3 chaotic
matches '^b: unsure'
levels early 100 2 200 10
history 0 early
matches '^    \+(99|10[01])\.[0-9]% at early/13.json, after only 2 runs'

# on_machine CPUS FILE...
on_machine() {
    cpus=$1
    shift
    sed -i "s/\"date\"/\"num_cpus\":$cpus,&/" "$@"
}
levels moved 100 9 error 10
on_machine 4 moved/1?.json
on_machine 8 moved/2?.json
sed -i 's/]}$/,{"name":"other","real_time":5}]}/' moved/*.json
history 3 moved
matches 'times on another machine, and errors on this one since moved/20.json'
sed 's/12:19/12:30/' moved/19.json >moved/30.json
history 0 moved

# A run counts once, under its own name, and a report is no result.
levels lone 100 12 200 1
ln -s 23.json lone/0-latest.json
cp lone/23.json lone/copy.json
history 0 lone --json lone/report.json
history 0 lone --html page.html
matches 'history of 13 files'
grep -q 'to lone/23.json' page.html || fail "the newest run goes by its link"
history 2 lone --json lone/copy.json
history 2 lone/report.json
for run in 1 2 3 4 5; do repetitions b ns 5 | save "equal$run.json"; done
history 0 equal?.json ./equal5.json
matches 'history of 5 files'

history 2 runs --json runs/70.json
matches 'would overwrite runs/70.json'
history 2 runs --html missing/page.html
history 2 runs --html - --json -
history 2 runs --html both --json both
matches 'two reports would go to both'
repetitions flat ns 1 | save runs/undated.json
history 2 runs
matches 'runs/undated.json has no "date"'
echo '{' >runs/undated.json
history 2 runs
matches 'cannot read runs/undated.json: it is not JSON'
mkdir empty
history 2 empty
matches 'no \*\.json file'
# shellcheck disable=SC2046
history 2 $(seq 10001)
matches 'at most 10000 files'
