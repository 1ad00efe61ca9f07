#!/bin/sh
# The files that `elemtune bench` writes are read by Google Benchmark's compare.py, and by us.
# shellcheck source=tests/compare/support.sh
. "$(dirname "$0")/support.sh"

expect 0 "$elemtune" bench --op abs --dtype f32 --size 64 --repetitions 9 --output base.json
compare 0 base.json base.json
matches '^abs/f32/scalar/64 +same'

google=/usr/share/benchmark/compare.py
if [ ! -e $google ] || ! /usr/bin/python3 -c 'import scipy'; then
    skip "Debian's libbenchmark-tools and python3-scipy are needed"
fi
sed -E 's/"(real|cpu)_time": *[^,}]*/"\1_time": 100/g' base.json >before.json
sed -E 's/"(real|cpu)_time": *[^,}]*/"\1_time": 125/g' base.json >after.json
expect 0 /usr/bin/python3 -B $google --no-color benchmarks before.json after.json
matches '^abs/f32/scalar/64 +\+0\.2500 +\+0\.2500 +100 +125'
matches '^abs/f32/scalar/64_pvalue .*U Test, Repetitions: 9 vs 9'
