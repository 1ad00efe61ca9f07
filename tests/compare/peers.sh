#!/bin/sh
# bench/peers, with the peers that any system has. It checks the errors, and never the times.
# shellcheck source=tests/test.sh
. "$(dirname "$0")/../test.sh"
source=$1 build=$2
/usr/bin/python3 -c 'import numpy, sys; sys.exit(sys.version_info < (3, 11))' ||
    skip "Python 3.11 and NumPy are needed"

peers() { PYTHONPATH=$source/bench /usr/bin/python3 -B -m peers --build "$build" "$@"; }

peers --op sin,fill,tanh_backward --dtype f32,bf16 --peer libm,numpy,memcpy,usual --size 1024 \
    --tier reproducible --format json >results.json
/usr/bin/python3 - <<'END'
import json

rows = {(r["op"], r["dtype"]): r["scores"] for r in json.load(open("results.json"))["rows"]}
assert len(rows) == 6
assert set(rows["sin", "f32"]) == {"elemtune", "libm", "NumPy", "memcpy", "usual"}
assert set(rows["sin", "bf16"]) == {"elemtune", "memcpy", "usual"}
assert 0.45 < rows["sin", "f32"]["libm"]["ulp"] < 1
assert 0.45 < rows["sin", "f32"]["elemtune"]["ulp"] <= 1
assert 0.4 < rows["sin", "bf16"]["elemtune"]["ulp"] <= 0.5
assert 0.4 < rows["tanh_backward", "f32"]["elemtune"]["ulp"] <= 3
assert rows["fill", "f32"]["elemtune"]["ulp"] == 0
END

# An op of each shape.
peers --op sincos,where,less,elu,cast,logical_or --dtype f32,bool --peer numpy,sin-cos --rounds 1 \
    --size 1024 --format json >shapes.json
peers --cases awkward --op sin --dtype f32 --rounds 1 --format json >awkward.json
peers --cases layouts --dtype f32 --rounds 1 --format json >layouts.json
/usr/bin/python3 - <<'END'
import json

rows = {r["op"]: r["scores"] for r in json.load(open("shapes.json"))["rows"]}
assert len(rows) == 8 and "sin, cos" in rows["sincos"]
assert all(0.4 < rows[op]["elemtune"]["ulp"] <= 2 for op in ("sincos", "elu", "cast to f16"))
for op in ("where", "less", "logical_or"):
    assert rows[op]["elemtune"]["ulp"] == rows[op]["NumPy"]["ulp"] == 0
for name, count in ("awkward", 6), ("layouts", 4):
    assert {len(isa["f32"]) for isa in json.load(open(f"{name}.json"))["ratios"].values()} == {count}
END

expect 2 peers --op sine
shows "'sine' is none of abs, acos"
expect 2 peers --record sine
shows "'sine' is none of in-cache, "

# Recording changes the data and its page, here in a copy of the tree.
mkdir -p copy/bench
cp -R "$source/README.md" "$source/docs" copy
cp -R "$source/bench/peers" copy/bench
source=$PWD/copy
cp copy/docs/performance.md before.md
expect 2 peers --record avx2 --rounds 1
shows 'its old figures stay'
peers --record layouts --rounds 1
! cmp -s before.md copy/docs/performance.md || fail "the page is as it was"
grep -q "NumPy $(/usr/bin/python3 -c 'import numpy; print(numpy.__version__)')" copy/docs/measurements.json
