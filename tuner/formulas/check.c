#include "tuner/formulas/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "measure/isolate.h"
#include "support/memory.h"
#include "tuner/formulas/arrays.h"
#include "verify/samples.h"

enum {
    LENGTH = 1 << 15,
    ROUNDS = 24,
    MOST_TRIES = 10 * ROUNDS,
    LONGEST_STRIDE = 128, /* of any loop */
    MARGIN = 64,          /* elements on either side of a run, which must stay as they are */
    HARD_SAMPLES = 2048,
    POISON = 0xa5
};

/* ---- Inputs ---- */

/* An input's special values, and then hard ones. */
typedef struct {
    char *values;
    size_t specials;
} pool;

static pool make_pool(elt_dtype dtype, random_source *source) {
    const subject copy = subject_of(ELT_OP_CONJ, dtype, 0, &(elt_params_copy){0});
    pool p = {allocate(MAX_SPECIAL_SAMPLES + HARD_SAMPLES, copy.in->bytes), 0};
    p.specials = special_samples(&copy, (void *[]){p.values});
    hard_samples(&copy, source, HARD_SAMPLES, (void *[]){p.values + p.specials * copy.in->bytes});
    return p;
}

/* One rare lane sends a whole stride to the loop that settles it. So that the quick loops also meet
 * awkward values, those come far apart, or the same one fills a stride. */
typedef struct {
    size_t one_in, repeats;
} mixture;
static const mixture mixtures[] = {
    {1, 1}, {4, 1}, {300, 1}, {1, LONGEST_STRIDE}, {3, LONGEST_STRIDE}, {16, LONGEST_STRIDE}};

static void mix_in(const formula_arrays *a, int k, pool p, mixture m, random_source *source) {
    const size_t bytes = operand_bytes(a->expr, k);
    const bool is_uniform = a->expr->operands[k].is_uniform;
    for (size_t at = 0; at < (is_uniform ? 1 : LENGTH); at += m.repeats) {
        if (random_below(source, is_uniform ? (size_t)a->expr->tensors : m.one_in) > 0)
            continue;
        const size_t pick =
            random_below(source, p.specials + random_below(source, 2) * HARD_SAMPLES);
        for (size_t i = at; i < (is_uniform ? 1 : at + m.repeats); i++)
            /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): each input has a pool */
            memcpy(a->data[k] + i * bytes, p.values + pick * bytes, bytes);
    }
}

/* ---- Results ---- */

static bool same_part(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void compare(const formula_arrays *wanted, const formula_arrays *got, int k,
                    const elt_formula_variant *v) {
    const elt_dtype dtype = wanted->expr->operands[k].dtype;
    const size_t bytes = operand_bytes(wanted->expr, k);
    if (memcmp(wanted->data[k], got->data[k], LENGTH * bytes) == 0)
        return;
    for (size_t at = 0; at < LENGTH * bytes; at += bytes) {
        if (memcmp(wanted->data[k] + at, got->data[k] + at, bytes) == 0)
            continue;
        elt_wide right, result;
        read_elements(dtype, 1, wanted->data[k] + at, &right);
        read_elements(dtype, 1, got->data[k] + at, &result);
        if (same_part(right.re, result.re) && same_part(right.im, result.im))
            continue;
        char texts[2][NUMBER_TEXT_SIZE];
        describe_number(elt_dtype_entry(dtype), result, texts[0]);
        describe_number(elt_dtype_entry(dtype), right, texts[1]);
        isolation_blame(v, v->name, "its %s is %s where the interpreter's is %s",
                        wanted->expr->roles[k], texts[0], texts[1]);
    }
}

static elt_status run_on_poison(const formula_arrays *a, const elt_formula_variant *v, size_t first,
                                size_t n) {
    for (int k = 0; k < a->expr->outputs; k++)
        memset(a->data[k], POISON, LENGTH * operand_bytes(a->expr, k));
    return formula_arrays_run(a, v, first, n);
}

/* Some numbers are refused, as in 1 / 0, and then there is nothing to compare. */
static bool check_round(const formula_arrays *wanted, const formula_arrays *got,
                        const elt_formula_variant *variants, size_t first, size_t n) {
    if (run_on_poison(wanted, &(elt_formula_variant){0}, first, n) != ELT_OK)
        return false;
    for (const elt_formula_variant *v = variants; v->name; v++) {
        isolation_watch(v);
        require_ok(run_on_poison(got, v, first, n));
        for (int k = 0; k < wanted->expr->outputs; k++)
            compare(wanted, got, k, v);
    }
    isolation_watch(NULL);
    return true;
}

void check_variants(const elt_expr *e, const elt_formula_variant *variants) {
    random_source source = {25};
    formula_arrays wanted = formula_arrays_make(e, LENGTH), got = wanted;
    pool pools[ELT_MAX_OPERANDS] = {0};
    for (int k = 0; k < e->tensors; k++)
        if (k < e->outputs)
            got.data[k] = allocate(LENGTH, operand_bytes(e, k));
        else
            pools[k] = make_pool(e->operands[k].dtype, &source);

    for (size_t round = 0, checked = 0; checked < ROUNDS; round++) {
        if (round == MOST_TRIES)
            isolation_fail("it refuses most of the numbers that were tried: %s", elt_last_error());
        formula_arrays_fill(&wanted, round);
        for (int k = e->outputs; k < e->tensors && round > 0; k++)
            mix_in(&wanted, k, pools[k], mixtures[round % (sizeof mixtures / sizeof *mixtures)],
                   &source);
        const size_t first = random_below(&source, MARGIN);
        checked += check_round(&wanted, &got, variants, first, LENGTH - MARGIN - first - round);
        check_round(&wanted, &got, variants, first, 1 + random_below(&source, 2 * LONGEST_STRIDE));
    }
    for (int k = 0; k < e->tensors; k++)
        free(k < e->outputs ? got.data[k] : pools[k].values);
    formula_arrays_free(&wanted);
}
