/* Takes the floats in blocks of neighbours. A screen in double clears most results, and hands the
 * rest, with a few from every block, to the checker. Three things keep it quick:
 *
 *  - Over most blocks both the function and the results are straight lines, such as a constant or
 *    the identity. The error is then largest at an end, and no reference is needed in between.
 *  - The reference of an odd or an even function serves both signs.
 *  - A variant is only compared with an earlier one that must give the same bits. */
#include "verify/exhaustive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "elemtune/domain.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "verify/oracle.h"
#include "verify/screen.h"

enum { BLOCK = 2048, MAX_PARTS = 2, SHARE_INPUTS = (1U << 31) / EXHAUSTIVE_SHARES, SUSPECTS = 256 };
enum { FIRST, MIDDLE, LAST, PROBES };
static const size_t probe_at[PROBES] = {0, BLOCK / 2, BLOCK - 1};

#define SIGN_BIT 0x80000000U
#define SCREEN_ERROR 0x1p-44 /* relative: far over that of libm, and 2^-20 ULP of a float */

typedef union {
    float numbers[BLOCK * MAX_PARTS];
    uint32_t bits[BLOCK * MAX_PARTS];
} block;

typedef struct {
    checker *checker;
    size_t parts, suspects;
    random_source source;
    block x;
    double probes[PROBES][MAX_PARTS], mirror_probes[PROBES];
    double values[BLOCK * MAX_PARTS], scales[BLOCK * MAX_PARTS]; /* ULPs to a unit */
    bool has_values, has_mirror_values; /* `values` are this block's, or the opposite sign's */
    bool marked[BLOCK];
    block *results; /* one for each variant */
} scan;

/* ---- Suspects ---- */

static void judge_suspects(scan *w) {
    checker_judge(w->checker, w->suspects);
    w->suspects = 0;
}

static void suspect(scan *w, size_t i) {
    checker *c = w->checker;
    const size_t bytes = w->parts * sizeof(float);
    if (w->marked[i])
        return;
    w->marked[i] = true;
    ((uint32_t *)c->inputs[0])[w->suspects] = w->x.bits[i];
    for (size_t v = 0; v < c->check->count; v++)
        memcpy(c->results[v] + w->suspects * bytes, &w->results[v].bits[i * w->parts], bytes);
    if (++w->suspects == SUSPECTS)
        judge_suspects(w);
}

/* ---- The reference ---- */

/* The smaller ULP, if the value might lie below a power of two. */
static double float_ulp(double value) {
    union {
        double number;
        uint64_t bits;
    } power = {fabs(value) * (1 - SCREEN_ERROR)};
    power.bits &= 0x7ff0000000000000;
    power.number = power.number < FLT_MIN ? FLT_MIN : power.number;
    return (power.number > 0x1p127 ? 0x1p127 : power.number) * FLT_EPSILON;
}

static bool agree(double a, double b) {
    return a == b || fabs(a - b) <= SCREEN_ERROR * fabs(b) || (isnan(a) && isnan(b));
}

/* The built-in ops are so smooth over a block that three points in line mean a line. */
static bool function_is_straight(const scan *w) {
    const double share = (double)probe_at[MIDDLE] / (double)probe_at[LAST];
    for (size_t p = 0; p < w->parts; p++) {
        const double first = w->probes[FIRST][p], middle = w->probes[MIDDLE][p],
                     last = w->probes[LAST][p];
        const bool level = agree(first, middle) && agree(last, middle);
        if (!level && !agree(first + (last - first) * share, middle))
            return false;
        if (isnan(first) != isnan(last) || float_ulp(first) < float_ulp(last) ||
            float_ulp(first) > float_ulp(last))
            return false;
    }
    return w->checker->subject.built_in;
}

/* 1 or -1 if the block's values are the opposite block's times that, or else 0. */
static int symmetry(const scan *w) {
    for (int sign = -1; sign <= 1 && w->has_mirror_values; sign += 2) {
        int matches = 0;
        for (int k = 0; k < PROBES; k++)
            matches += w->probes[k][0] == sign * w->mirror_probes[k] && w->probes[k][0] != 0;
        if (matches == PROBES)
            return sign;
    }
    return 0;
}

static bool passes_audit(scan *w) {
    const size_t i = random_below(&w->source, BLOCK);
    const elt_wide exact = oracle_value(&w->checker->subject, &(operands){{{w->x.numbers[i], 0}}});
    const double value = w->values[i * w->parts];
    return agree(value, (double)exact.re) || fabs(value - (double)exact.re) < DBL_MIN;
}

static void compute_values(scan *w) {
    if (w->has_values)
        return;
    const int sign = symmetry(w);
    if (sign == 0) {
        screen_f32(&w->checker->subject, BLOCK, w->x.numbers, w->values);
        /* Next to zero a sign could be wrong within the tolerance, so nothing is plainly near. */
        for (size_t i = 0; i < BLOCK * w->parts; i++)
            w->scales[i] = fabs(w->values[i]) > FLT_MIN ? 1 / float_ulp(w->values[i]) : INFINITY;
    }
    for (size_t i = 0; i < BLOCK && sign < 0; i++)
        w->values[i] = -w->values[i];
    w->has_values = true;
    if (!passes_audit(w))
        for (size_t i = 0; i < BLOCK; i++)
            suspect(w, i);
}

/* ---- The results ---- */

/* Whether each part takes equal steps within one binade. */
static bool results_are_straight(const block *y, size_t parts) {
    const uint32_t *bits = y->bits;
    const size_t words = BLOCK * parts;
    uint32_t bends = 0;
    for (size_t i = 0; i < words - 2 * parts; i++)
        bends |= bits[i] - 2 * bits[i + parts] + bits[i + 2 * parts];
    for (size_t p = 0; p < parts; p++) {
        const uint32_t step = bits[p + parts] - bits[p];
        bends |= (step + 1 > 2) | (bits[p] ^ bits[words - parts + p]) >> (FLT_MANT_DIG - 1);
    }
    return bends == 0;
}

static bool is_clear(float result, double value, double tolerance) {
    if (result * value > 0 && fabs(result - value) <= tolerance * float_ulp(value))
        return true;
    if (result == 0 || isinf(result))
        return result == (float)value && !signbit(result) == !signbit(value);
    return isnan(result) && isnan(value);
}

/* The usual case of is_clear for a whole block, in a loop that vectorises. */
static bool all_plainly_near(const scan *w, const float *y, float tolerance) {
    int far = 0;
    for (size_t i = 0; i < BLOCK * w->parts; i++)
        far |= !((float)(fabs(y[i] - w->values[i]) * w->scales[i]) < tolerance);
    return !far;
}

static void screen_results(scan *w, size_t variant) {
    const float *y = w->results[variant].numbers;
    compute_values(w);
    double tolerance = checker_tolerance(w->checker, variant);
    if (all_plainly_near(w, y, (float)tolerance))
        return;
    for (size_t i = 0; i < BLOCK * w->parts; i++) {
        if (!is_clear(y[i], w->values[i], tolerance)) {
            suspect(w, i / w->parts);
            tolerance = checker_tolerance(w->checker, variant);
        }
    }
}

static bool same_bits(const block *a, const block *b, size_t words) {
    if (memcmp(a, b, words * sizeof *a->bits) == 0)
        return true;
    int differs = 0;
    for (size_t i = 0; i < words; i++)
        differs |= (a->bits[i] != b->bits[i]) & !(isnan(a->numbers[i]) & isnan(b->numbers[i]));
    return !differs;
}

static void suspect_differences(scan *w, size_t variant, size_t twin) {
    for (size_t i = 0; i < BLOCK * w->parts && w->checker->verdicts[variant].passed; i++)
        if (w->results[variant].bits[i] != w->results[twin].bits[i])
            suspect(w, i / w->parts);
}

static void check_variant(scan *w, size_t variant, bool straight) {
    const size_t twin = first_twin(w->checker->check, variant);
    if (isinf(w->checker->verdicts[variant].max_error))
        return;
    if (twin != variant) {
        if (same_bits(&w->results[variant], &w->results[twin], BLOCK * w->parts))
            return;
        suspect_differences(w, variant, twin);
    }
    if (!straight || !results_are_straight(&w->results[variant], w->parts))
        screen_results(w, variant);
}

/* ---- The scan ---- */

static void run_variants(scan *w) {
    const elt_arrays x = {.in = {&w->x}, .params = w->checker->subject.params};
    for (size_t v = 0; v < w->checker->check->count; v++)
        checker_call(w->checker, v, BLOCK, x, &w->results[v]);
}

static void scan_block(scan *w, uint32_t first) {
    const subject *s = &w->checker->subject;
    for (uint32_t i = 0; i < BLOCK; i++)
        w->x.bits[i] = first + i;
    run_variants(w);

    w->has_mirror_values = (first & SIGN_BIT) && w->has_values && s->built_in && w->parts == 1;
    w->has_values = false;
    memset(w->marked, 0, sizeof w->marked);
    for (int k = 0; k < PROBES; k++) {
        w->mirror_probes[k] = w->probes[k][0];
        screen_f32(s, 1, &w->x.numbers[probe_at[k]], w->probes[k]);
    }
    suspect(w, probe_at[FIRST]);
    suspect(w, probe_at[LAST]);
    const bool straight = function_is_straight(w);
    for (size_t v = 0; v < w->checker->check->count; v++)
        check_variant(w, v, straight);
}

static void scan_share(const verification *t, size_t share, verdict verdicts[]) {
    SCOPED scan *w = allocate(1, sizeof *w);
    w->checker = checker_new(t, BLOCK, verdicts);
    w->parts = (size_t)parts_of(w->checker->subject.out);
    w->source.state = share;
    w->results = allocate(t->count, sizeof *w->results);
    for (uint32_t done = 0; done < SHARE_INPUTS; done += BLOCK) {
        const uint32_t first = (uint32_t)share * SHARE_INPUTS + done;
        scan_block(w, first);
        scan_block(w, first | SIGN_BIT);
    }
    judge_suspects(w);
    checker_free(w->checker);
    free(w->results);
}

/* Of the variants that differ only in their loops: the last that is meant for a block's length. */
static bool stands_for_its_algorithm(const verification *t, size_t variant) {
    size_t chosen = t->count;
    for (size_t v = 0; v < t->count; v++) {
        const elt_variant_def *def = &t->variants[v]->def;
        if (first_of_algorithm(t, v) == first_of_algorithm(t, variant) &&
            def->isa == t->variants[variant]->def.isa &&
            (chosen == t->count || def->default_from <= BLOCK * sizeof(float)))
            chosen = v;
    }
    return chosen == variant;
}

bool can_check_exhaustively(const verification *t) {
    const elt_signature s = elt_signature_of(t->op, t->dtype);
    return t->dtype == ELT_F32 && s.inputs == 1 &&
           !(elt_op_info(t->op)->traits & ELT_TRAIT_HAS_DOMAIN) &&
           (s.out[t->output] == ELT_F32 || s.out[t->output] == ELT_C64);
}

void check_exhaustively(const verification *t, size_t share, verdict verdicts[]) {
    SCOPED const elt_variant **chosen = allocate(t->count, sizeof(const elt_variant *));
    SCOPED verdict *found = allocate(t->count, sizeof *found);
    verification few = *t;
    few.variants = chosen;
    few.count = 0;
    for (size_t v = 0; v < t->count; v++)
        if (stands_for_its_algorithm(t, v))
            chosen[few.count++] = t->variants[v];

    scan_share(&few, share, found);
    start_verdicts(t, verdicts);
    for (size_t v = 0, k = 0; k < few.count; v++) {
        if (t->variants[v] == chosen[k]) {
            verdicts[v] = found[k++];
            verdicts[v].checked = 2 * (uint64_t)SHARE_INPUTS;
            verdicts[v].hash = 0; /* it covers only the suspects */
        }
    }
}
