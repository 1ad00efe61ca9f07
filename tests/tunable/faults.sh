# A setting that is faulty in any way is named and left out, though it is the fastest.
. "$(dirname "$0")/common.sh"

describe '"DELAY": [1, 40], "FAULT": ["none", "wrong", "lazy", "crash", "hang", "overrun", "underrun",
  "far_overrun", "overread", "scribble", "aligned", "tiring", "undeclared"]' '"DELAY": 40, "FAULT": "none"' \
    '"constraints": "FAULT == none || DELAY == 1"'
expect 1 on tune
shows "FAULT=wrong is left out: at 8,64, it is wrong: in array 2, element"
shows "FAULT=lazy is left out: at 8,64, it is wrong: in array 2, element 511 was not written"
shows "FAULT=crash is left out: at 8,64, it crashed"
shows "FAULT=hang is left out: at 8,64, it hung"
shows "FAULT=overrun is left out: at 8,64, it wrote outside array 2, past its end"
shows "FAULT=underrun is left out: at 8,64, it wrote outside array 2, before its start"
shows "FAULT=far_overrun is left out: at 8,64, it went outside array 2, past its end"
shows "FAULT=overread is left out: at 8,64, it went outside array 1, past its end"
shows "FAULT=scribble is left out: at 8,64, it wrote to array 1, which is an input"
shows "FAULT=aligned is left out"
shows "FAULT=tiring is left out"
shows "FAULT=undeclared is left out: it does not compile: error:"
shows "Settings tried: 14. Left out: 12. Not yet tried: 0."
serves 8,64 "DELAY=1 FAULT=none" table
expect 0 on verify --variant FAULT=none
expect 1 on verify --variant overread
shows "WRONG"
expect 0 on report
shows "it wrote outside array 2, past its end"

# One that is right only at the measured shapes serves only those.
describe '"DELAY": [40], "FAULT": ["none", "even_only"]' '"DELAY": 40, "FAULT": "none"'
expect 0 on tune
shows "It serves this shape alone: at 1,1, it is wrong"
serves 8,64 "DELAY=40 FAULT=even_only" table
serves 9,63 "DELAY=40 FAULT=none" default
shows "did not pass at awkward shapes"
expect 0 on verify
shows "narrow  * DELAY=40 FAULT=even_only"

# Nothing can be checked against a default that is faulty itself.
describe '"DELAY": [1], "FAULT": ["none", "overrun"]' '"DELAY": 1, "FAULT": "overrun"'
expect 1 on tune
shows "the default fails: it wrote outside array 2"
describe '"DELAY": [1], "FAULT": ["none", "undeclared"]' '"DELAY": 1, "FAULT": "undeclared"'
expect 2 on tune
shows "the default does not compile"

# A reference finds what all settings have in common.
echo 'static int plain(const float *in, float *out, size_t rows, size_t columns) {
    for (size_t i = 0; i < rows * columns; i++) out[i] = in[i] + in[i];
    return 0;
}' >>trial.c
describe '"DELAY": [1, 2]' '"DELAY": 1' '"reference": "plain"'
expect 0 on tune
describe '"DELAY": [1, 2]' '"DELAY": 1' '"reference": "plain", "definitions": ["OFFSET=1"]'
expect 1 on tune
shows "the default fails: at 8,64, it is wrong"

# A knob's value is text to the compiler and to the page, and no shell sees it.
describe '"DELAY": [1], "NOTE": ["a", "$(touch run); <b>"], "FAULT": ["none", "wrong"]' \
    '"DELAY": 1, "NOTE": "a", "FAULT": "none"'
expect 1 on tune
shows 'NOTE=$(touch run); <b> FAULT=wrong is left out'
expect 0 on report
shows '$(touch run)'
lacks "<b>"
[ ! -e run ] || fail "a value was run"
