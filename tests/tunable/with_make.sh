# The manual's Makefile, with values and shapes that only a description written by hand or a stencil has.
. "$(dirname "$0")/common.sh"

awk '/^```$/ { on = 0 } on; /^```make/ { on = 1 }' "$here/../../docs/kernels.md" |
    sed 's/transpose/twice/g; s/main\.c/program.c/; s/-DTILE=16 -DORDER=0/-DDELAY=80 -DONE=1.0 -pthread/' >Makefile
export PATH="$package/bin:$PATH" PKG_CONFIG_PATH="$package"
program=./app
echo '#define ZERO 0' >zero.h
# It leaves a border of one element unwritten, and so at 1,1 all.
{
    echo '#include "zero.h"'
    echo '_Static_assert(ONE / 2 > 0, "a real has become an integer");'
    sed 's/for (size_t i = 0; i < n/for (size_t i = ZERO + (getenv("BORDER") != 0); i < n/; s/<signal.h>/&\n#include <stdlib.h>/' "$here/twice.c"
} >twice.c
describe '"DELAY": [1, 80], "ONE": [1.0]' '"DELAY": 80, "ONE": 1.0'
expect 0 make
expect 0 env BORDER=1 "$elemtune" tune --kernel twice.kernel
lacks "serves this shape alone"
serves 9,65 "DELAY=1 ONE=1.0" table
runs "<1>" 8 64

# After an edit to a header that only the depfile names, and after that header has gone.
touch -d '1 minute ago' ./*
echo '#define ZERO (0)' >zero.h
expect 0 make
runs "<80>" 8 64
sed -i 's/#include "zero.h"/#define ZERO 0/' twice.c
rm zero.h
expect 0 make

# Reals keep all their digits, unless a tool has made one of every number.
describe '"DELAY": [80], "ONE": [0.30000000000000004]' '"DELAY": 80, "ONE": 0.30000000000000004'
serves 8,64 "DELAY=80 ONE=0.30000000000000004" default
describe '"DELAY": [80.0], "ONE": [0.5]' '"DELAY": 80.0, "ONE": 0.5'
sed -i 's/"version": 1/&.0/' twice.kernel
serves 8,64 "DELAY=80 ONE=0.5" default

# A harness may decline a shape.
cp "$here/twice.c" .
sed -i 's/const float \*in/if (size[0] % 2) return;\n&/' trial.c
describe '"DELAY": [1, 80]' '"DELAY": 80'
expect 0 on tune
shows "It serves this shape alone: at 1,1, the harness does not take that shape"
