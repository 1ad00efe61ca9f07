# Each kind of array, and the mistakes that a harness can make.
. "$(dirname "$0")/common.sh"

cat >twice.h <<'END'
#include <stddef.h>
#include <stdint.h>
double twice(double *sums, const int32_t *order, const int64_t *big, int64_t *copy, char *work, size_t n);
END
cat >twice.c <<'END'
#include <stdlib.h>
#include "twice.h"
double twice(double *sums, const int32_t *order, const int64_t *big, int64_t *copy, char *work, size_t n) {
    for (size_t i = 0; i < n; i++) {
        if (sums[order[i]] > 1 || order[i] != (int32_t)(n - 1 - i) || (size_t)sums % 64 != 0)
            abort(); /* it was not restored, filled or aligned */
        sums[order[i]] += MODE == 1 ? 3 : 2;
        copy[i] = big[i] + (MODE == 2);
        work[i] = MODE;
    }
    return MODE == 3 ? 0 : sums[0];
}
END
# harness BEFORE LOOP
harness() {
    cat >trial.c <<END
#include <elemtune/trial.h>
#include "twice.h"
void twice_trial(elt_trial *trial, __typeof__(twice) *kernel, const size_t *size) {
    const size_t n = size[0];
    int64_t numbers[100];
    for (size_t i = 0; i < n; i++)
        numbers[i] = (int64_t)1 << 62;
    elt_trial_align(trial, 64);
    double *sums = elt_trial_inout(trial, ELT_F64, n, 0, 1, 1e-9);
    int32_t *order = elt_trial_input(trial, ELT_I32, n, 0, 0);
    for (size_t i = 0; i < n; i++)
        order[i] += (int32_t)(n - 1 - i);
    const int64_t *big = elt_trial_input_from(trial, ELT_I64, n, numbers);
    int64_t *copy = elt_trial_output(trial, ELT_I64, n, 0);
    char *work = elt_trial_scratch(trial, ELT_U8, n);
    double *result = elt_trial_output(trial, ELT_F64, 2, 0); /* of which one is left alone */
    $1;
    ${2:-while (elt_trial_next(trial)) *result = kernel(sums, order, big, copy, work, n)};
}
END
}
harness ""
describe '"MODE": [0, 1, 2, 3, 4]' '"MODE": 0'
expect 1 on tune
shows "MODE=1 is left out: at 8,64, it is wrong: in array 1"
shows "MODE=2 is left out: at 8,64, it is wrong: in array 4"
shows "MODE=3 is left out: at 8,64, it is wrong: in array 6"
shows "Left out: 3."

# refuses BEFORE LOOP REASON
refuses() {
    harness "$1" "$2"
    expect 2 on tune
    shows "$3"
}
describe '"MODE": [0, 4]' '"MODE": 0'
refuses "" "while (elt_trial_next(trial)) twice(sums, order, big, copy, work, n)" "not the kernel by name"
refuses "" "kernel(sums, order, big, copy, work, n)" "must call the kernel in a loop"
refuses "elt_trial_input(trial, 99, 1, 0, 1)" "" "array 7 has no dtype"
refuses "elt_trial_input(trial, ELT_F32, 1, 1, 0)" "" "array 7 needs a finite range"
refuses "elt_trial_output(trial, ELT_F32, 1, -1)" "" "array 7 needs a tolerance"
refuses "elt_trial_output(trial, ELT_F32, n - 9, 0)" "" "array 7 takes the arrays past a third"
refuses "static size_t calls; elt_trial_scratch(trial, ELT_U8, ++calls)" "" "array 7 changes from one call"
refuses "not C" "" "the harness does not compile"

# An output that is only added to stays poison, and so would agree with anything.
cp "$here/twice.h" "$here/trial.c" .
sed 's/out\[i\] = /out[i] += /' "$here/twice.c" >twice.c
describe '"DELAY": [1, 2]' '"DELAY": 1'
expect 1 on tune
shows "needs elt_trial_inout"
