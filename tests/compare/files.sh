#!/bin/sh
# elemtune compare on result files.
# shellcheck source=tests/compare/support.sh
. "$(dirname "$0")/support.sh"

repetitions sort ns 1000 1002 998 1001 999 | save base.json '"num_cpus":4'
repetitions sort us 1.001 0.999 1 1.002 0.998 | save same.json '"num_cpus":4'
repetitions sort ms 0.0012 0.001201 0.001199 0.0012 | save slow.json '"num_cpus":4'
compare 0 base.json same.json
matches '^sort +same +1 us +1 us +[+-]0\.0% +-0\.3% to \+0\.3%'
compare 1 base.json slow.json
matches '^sort +slower +1 us +1\.2 us +\+20\.0%'
compare 0 slow.json base.json
matches '^sort +faster'
compare 0 base.json slow.json --threshold 25%
repetitions sort ns 1200 1201 1199 | save waiting.json
compare 0 base.json waiting.json --cpu-time

repetitions sort ns 700 1700 900 1500 | save noisy.json
compare 3 base.json noisy.json
matches '^sort +unsure'

# An interval that spans anything shows no pass either.
repetitions sort ns 100 1800 | save wild.json
compare 3 base.json wild.json
matches '^sort +unsure .* to over 9999x +too noisy'

# One benchmark cannot show how the machine drifted.
repetitions sort ns 1100 1101 1099 1100 | save drifted.json
compare 3 base.json drifted.json

repetitions sort ns 1200 1201 90000 1199 1200 1202 | save interrupted.json
compare 1 base.json interrupted.json
matches '^sort +slower .*\+20\.1%'

aggregates sort 1200 5 | save aggregates.json
compare 1 base.json aggregates.json
matches '^sort +slower .*\+20\.0%'
misses 'sort_'

repetitions sort ns 1000 | save once.json
repetitions sort ns 1500 | save once-slow.json
compare 3 once.json once-slow.json
matches 'single repetition'
compare 0 once-slow.json once.json
compare 1 base.json once-slow.json

{ repetitions sort ns 1000 1001 && repetitions old ns 5 && repetitions io ns 5 && repetitions gpu ns 5; } | save a.json
{
    repetitions sort ns 1000 1001 && repetitions new ns 5
    echo '{"name":"io","error_occurred":true,"error_message":"no disk"}'
    echo '{"name":"gpu","skipped":true,"skip_message":"no \"NaN\" card"}'
    echo '{"name":"sort_BigO","run_name":"sort","aggregate_name":"BigO","big_o":"N"}'
} | save b.json
compare 1 a.json b.json
matches '^old +removed'
matches '^new +added'
matches '^io +error +in head: no disk'
matches '^gpu +skipped +in head: no "NaN" card'
compare 0 b.json b.json
matches '^io +skipped'
compare 0 b.json a.json
matches '^io +skipped +in base: no disk'
repetitions other ns 1 2 | save other.json
compare 3 base.json other.json

repetitions sort ns 1200 1201 1199 | save elsewhere.json '"num_cpus":8'
compare 3 base.json elsewhere.json
matches 'differ in num_cpus: 4 against 8'
compare 1 base.json elsewhere.json --same-machine

repetitions sort ns 1000 1002 998 | save runner1.json '"host_name":"one","mhz_per_cpu":2400'
repetitions sort ns 1200 1202 1198 | save runner2.json '"host_name":"two","mhz_per_cpu":3100'
compare 1 runner1.json runner2.json
matches 'differ in host_name: one against two'
matches 'differ in mhz_per_cpu: 2400 against 3100'
compare 0 runner2.json runner1.json

repetitions sort ns 1000 1001 | save avx2.json '"fingerprint":{"isa":"avx2"},"mhz_per_cpu":3000'
repetitions sort ns 1000 1001 | save neon.json '"fingerprint":{"isa":"neon"},"mhz_per_cpu":3001'
compare 3 avx2.json neon.json
matches 'differ in fingerprint.isa: avx2 against neon'
misses mhz

# Each benchmark repeats well within its run, but the runs scatter: that is noise, not a finding.
times="920 940 960 970 990 1000 1010 1020 1030 1040 1060 1080"
for t in $times; do repetitions "b$t" ns 1000 1001 999 1000; done | save run1.json
for t in $times; do repetitions "b$t" ns "$t" $((t + 1)) $((t - 1)) "$t"; done | save run2.json
compare 3 run1.json run2.json
misses ' slower'
matches '%  +drift could explain \+18\.5%'
for t in $times; do repetitions "b$t" ns $((t * t / 400)) $((t * t / 400 + 1)); done | save run3.json
compare 1 run1.json run3.json
matches ': 12 slower'

# suite DAY FACTOR: ten benchmarks of one repetition, of which the first four are that much slower.
suite() {
    for b in 0 1 2 3 4 5 6 7 8 9; do
        repetitions "b$b" ns $(((1000 + ($1 * 7 + b * 3) % 11 * 2) * (b < 4 ? $2 : 100) / 100))
    done | save "$3" "\"date\":\"2025-01-${1}T12:00:00Z\""
}
mkdir past
for day in $(seq 10 25); do suite "$day" 100 "past/$day.json"; done
suite 26 200 doubled.json
compare 1 past/25.json doubled.json
matches ': 4 slower, 6 same'
suite 26 50 halved.json
compare 0 past/25.json halved.json
matches ': 4 faster, 6 same'
suite 26 90 gained.json
compare 0 past/25.json gained.json
matches '^b0 +same .*could explain the gain'

# A history shows what two files cannot.
suite 26 110 tenth.json
compare 3 past/25.json tenth.json
compare 1 --history past tenth.json
matches ': 4 slower, 6 same'
shows 'BASE is past/25.json'
compare 1 --history past past/12.json tenth.json
suite 26 100 past/26.json
compare 0 --history past past/26.json
shows 'BASE is past/25.json'
compare 3 --history past base.json other.json
compare 2 --history past tenth.json --json past/11.json
compare 2 --history past --run base head
rm past/26.json

# A newest file that lacks a benchmark, or is another program's, hides no slowdown.
suite 27 300 tripled.json
newest() { save past/26.json '"date":"2025-01-26T12:00:00Z"'; }
{ repetitions b9 ns 1010 && echo '{"name":"b0","error_occurred":true}'; } | newest
compare 1 --history past tripled.json
matches ': 4 slower, 6 same'
shows 'BASE has no time for 9 of'
compare 1 --history past past/26.json tripled.json
suite 27 100 steady.json
compare 0 --history past steady.json
repetitions other ns 5 | newest
compare 1 --history past tripled.json
shows 'BASE is past/25.json'
rm past/26.json

# A history too noisy to fail a large slowdown cannot pass it.
mkdir noisy
for day in $(seq 10 25); do suite "$day" $((70 + day * 7 % 11 * 6)) "noisy/$day.json"; done
suite 27 130 third.json
compare 3 --history noisy third.json
matches '^b0 +unsure .*noise could explain'
compare 0 --history past tripled.json --threshold 300

# Copies of HEAD are not its past, and reports are no results.
cp tripled.json past/new.json
cp tripled.json past/latest.json
compare 1 --history past tripled.json --json past/report.json
compare 1 --history past tripled.json --json past/report.json
shows 'BASE is past/25.json'

sed s/2025/2024/ tripled.json >early.json
compare 2 --history past early.json
shows 'no run from before early.json'

# twins TIME...
twins() {
    family=0
    for time; do
        family=$((family + 1))
        repetitions twin ns "$time" "$time" | sed "s/{/{\"family_index\":$family,/"
    done
}
twins 10 9000 | save twins.json
twins 30 9000 | save first-slower.json
twins 9000 | save first-gone.json
compare 1 twins.json first-slower.json
matches '^twin +slower .*\+200\.0%'
matches '^twin #2 +same'
compare 3 twins.json first-gone.json
matches '^twin +unsure .*900x +2 had this name and now 1 do'

{ repetitions sin/f32/scalar/64 ns 10 10.1 10 && repetitions cos/f32/scalar/64 ns 10 10.1 10; } | save a.json
{ repetitions sin/f32/scalar/64 ns 10 10.1 10 && repetitions cos/f32/scalar/64 ns 20 20.1 20; } | save b.json
compare 1 a.json b.json --dtype f32
compare 0 a.json b.json --op sin

{ printf '\357\273\277' && sed 's/,/,\r\n/g' slow.json; } >windows.json
compare 1 base.json windows.json
matches '\+20\.0%'

compare 1 base.json slow.json --json - --markdown report.md --junit report.xml
matches '"change_percent": 20\.0,'
misses '95% interval'
grep -qF '**slower**' report.md || fail "report.md names no slowdown"
grep -qF '<failure message="slower, +20.0%"/>' report.xml || fail "report.xml has no failure"
compare 2 base.json slow.json --json report.xml --junit ./report.xml
matches 'two reports would go to'
compare 2 base.json slow.json --json - --junit -
compare 2 base.json same.json --json missing/report.json
matches 'cannot write missing/report.json'
matches '^sort +same'

cp report.xml kept.xml
(ulimit -f 0 && ! "$elemtune" compare base.json same.json --junit report.xml 2>&1) | cat >printed
matches 'cannot write .*report.xml'
cmp report.xml kept.xml

cp slow.json kept.json
compare 2 base.json slow.json --json ./slow.json
cmp slow.json kept.json

sed 's/"cpu_time"/"threads":1,"threads":4,&/g' slow.json >counters.json
compare 1 base.json counters.json

refuses() {
    compare 2 base.json bad.json
    matches "cannot read bad.json: .*$1"
}
refuses 'No such file'
: >bad.json && refuses empty
head -c 80 base.json >bad.json && refuses 'not JSON: line 1'
echo '[1]' >bad.json && refuses 'no "benchmarks"'
printf '\377\376{\0}\0' >bad.json && refuses UTF-16
echo 7 | save bad.json && refuses 'benchmarks\[0\]: it has no "name"'
repetitions sort hours 1 | save bad.json && refuses time_unit
repetitions sort ns 1 '"2"' | save bad.json && refuses 'benchmarks\[1\]: "real_time"'
repetitions sort ns -1 | save bad.json && refuses real_time
repetitions sort s 1e308 | save bad.json && refuses 'too large'
truncate -s 65M bad.json && refuses 'larger than 64 MiB'
