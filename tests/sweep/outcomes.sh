# Which combinations serve, and which failures count against a sweep.
. "$(dirname "$0")/common.sh"
build <<'END'
twice(good KNOBS ERROR=0,1,8 DELAY=0,30 CHANGES_BITS ERROR CONSTRAINTS "ERROR != 0 || DELAY > 0"
      DEFAULT ERROR=0 DELAY=30)
twice(unnamed KNOBS ERROR=0,8 CHANGES_BITS ERROR)
twice(hopeless KNOBS ERROR=8,9 CHANGES_BITS ERROR)
twice(rash KNOBS ERROR=0,8 CHANGES_BITS ERROR DEFAULT ERROR=8)
twice(undeclared KNOBS ERROR=0,1)
twice(faulty KNOBS ERROR=0,8 FAULT=none,crash,hang,overrun CHANGES_BITS ERROR
      CONSTRAINTS "(FAULT == none) == (ERROR == 0)")
twice(sly KNOBS ERROR=0,8 ONE_IN=50021 CHANGES_BITS ERROR)
twice(rare KNOBS ERROR=0,8 ONE_IN=400009 DELAY=0,30 CHANGES_BITS ERROR
      CONSTRAINTS "(ERROR == 0) == (DELAY > 0)")
twice(loose KNOBS ERROR=3,8 CHANGES_BITS ERROR FAST)
elemtune_add_sweep(rival SOURCE kernel.c KERNEL scale OP negative DTYPE f32 KNOBS FACTOR=-1,1)
elemtune_add_sweep(named SOURCE kernel.c KERNEL scale OP negative DTYPE f32 KNOBS FACTOR=-1,1
                   DEFAULT FACTOR=-1)
elemtune_add_sweep(lost SOURCE kernel.c KERNEL scale OP thrice DTYPE f32 KNOBS FACTOR=3)
END

# Without a table only the named default serves.
expect 0 with good explain twice f32 1000
shows scalar-good-error0-delay30
expect 2 with unnamed explain twice f32 1000
shows "only a sweep's unchecked combinations"
expect 0 env BY_HAND=2 "$elemtune" explain twice f32 1000 --plugin build/unnamed.so
shows scalar-by_hand
expect 0 with rival explain negative f32 1000
lacks scalar-rival
expect 0 with named explain negative f32 1000
shows scalar-named-factor-1
expect 2 with lost list
shows "plugin 'lost': the op 'thrice' is not registered"

# A miss is listed with its error, and is no fault.
expect 0 with good verify --op twice --samples 2000
shows "Variants checked: 5. Wrong: 0."
shows "miss the bound, which is no fault: 2"
expect 0 with good verify --op twice --samples 2000 --json
[ "$(grep -c '"expected_miss": *true' printed)" -eq 2 ] || fail "$(cat printed)"
expect 0 tune good
shows "scalar-good-error8-delay0 misses the bound of 2 ULP: it is off by 8 at"
shows "3 of  5 variants passed: scalar-good-error1-delay0"
expect 0 with good explain twice f32 1000 --json
shows '"variant": "scalar-good-error1-delay0"'
expect 0 with good report
shows "<title>scalar-good-error8-delay30: 8 ULP"
expect 0 with good audit --op twice --memory 1 --sizes 2
expect 0 with good bench --op twice --size 64 --repetitions 1
[ "$(grep -c 'error8.*misses the bound of 2 ULP: off by 8$' printed)/$(grep -c misses printed)" = 2/2 ] ||
    fail "$(cat printed)"
expect 0 with good bench --op twice --size 64 --repetitions 1 --json
shows '"label":"misses the bound of 2 ULP: off by 8"'

# A plugin is measured again when its code changes, and only then.
touch kernel.c
expect 0 cmake --build build --target good
expect 0 tune good
shows "Already up to date"
sed -i 's/n + 10/n + 11/' kernel.c
expect 0 cmake --build build --target good
expect 0 tune good
shows "Tuned 1 entry"

expect 0 tune unnamed
expect 0 with unnamed explain twice f32 1000
shows scalar-unnamed-error0
expect 0 tune loose
shows "twice f32 fast"
shows "scalar-loose-error8 misses the bound of 4 ULP"

# A sweep gets a longer check than other variants, which would pass this one.
expect 0 with sly verify --op twice --samples 8192 --variant error8
expect 0 with sly verify --op twice
shows "which is no fault: 1"
expect 0 tune sly
shows "scalar-sly-error8-one_in50021 misses the bound"

# A miss that serves is wrong. This one gets past the tuner, as its error is in no sample.
expect 0 with rare tune --op twice --memory 1 --output rare.json
expect 0 with rare verify --op twice --samples 1000000
shows "which is no fault: 1"
expect 1 with rare verify --op twice --samples 1000000 rare.json
shows "Wrong: 1."
shows "is wrong, and calls now run it"

# All else is a finding.
expect 1 tune hopeless
shows "no variant is left"
expect 1 tune rash
shows "scalar-rash-error8 is left out"
expect 1 with undeclared verify --op twice --samples 2000
shows "scalar-undeclared-error0, which must agree"
expect 1 tune faulty
shows "fault_crash is left out: it crashed"
shows "fault_hang is left out: it hung"
shows "fault_overrun is left out: a call on"
export BY_HAND=2.00001
expect 1 tune good
shows "scalar-by_hand is left out"
expect 1 with good verify --op twice --samples 2000
shows "Wrong: 1."
