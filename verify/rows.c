#include "verify/rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/hash.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "verify/row_oracle.h"

enum {
    LONG_ROW = 70001,       /* more than a chunk */
    LONG_ROW_FROM = 200000, /* samples */
    FENCE = 16,             /* elements after the output, which must stay as they were */
    UNWRITTEN = 0xa5
};

typedef enum {
    TYPICAL,
    POSITIVE,
    FAR_FROM_ZERO,
    SCALED,
    OF_ALL_SIZES,
    NEARLY_CONSTANT,
    EQUAL_BUT_ONE,
    MASKED,
    ALL_MASKED,
    WITH_INFINITY,
    WITH_NAN,
    ROW_KINDS
} row_kind;

static const char *const kind_names[] = {
    "typical",      "positive",         "mean 1e4",          "scaled",
    "of all sizes", "nearly constant",  "equal but for one", "masked",
    "all masked",   "with an infinity", "with a NaN"};

typedef struct {
    subject s;
    elt_params_copy params;
    random_source source;
    row_kind kind;
    size_t n;
    elt_wide *numbers[ELT_MAX_INPUTS], *got;
    void *arrays[ELT_MAX_INPUTS];
    char *out;
    row_result *exact;
} row;

/* Sums in f64 may overflow on the way, and their products vanish, so those keep further inside. */
static long double any_scale(row *r) {
    const bool adds = r->s.def->traits & ELT_TRAIT_ONE_RESULT && r->s.in->precision > FLT_MANT_DIG;
    const int top = ilogb(r->s.in->max_finite), bottom = r->s.in->min_exponent - r->s.in->precision;
    const double share = random_between(&r->source, 0, 1);
    return scalbnl(1, (int)((bottom + share * (top - bottom)) * (adds ? 0.45 : 1)));
}

static long double draw_number(row *r, long double scale, bool is_odd_one) {
    const long double x = random_between(&r->source, -1, 1);
    switch (r->kind) {
    case POSITIVE:
        return 1 + x;
    case FAR_FROM_ZERO:
        return 1e4L + x;
    case SCALED:
        return x * scale;
    case OF_ALL_SIZES:
        return x * any_scale(r);
    case NEARLY_CONSTANT:
        return scale + (is_odd_one || x > 0.9) * ulp_at(r->s.in, scale);
    case EQUAL_BUT_ONE:
        return is_odd_one ? x / 1024 : -logl((long double)r->n);
    case MASKED:
        return is_odd_one || x > 0 ? 60 * x : -INFINITY;
    case ALL_MASKED:
        return -INFINITY;
    default:
        return !is_odd_one || r->kind == TYPICAL ? 10 * x : r->kind == WITH_NAN ? NAN : INFINITY;
    }
}

/* Weights are of ordinary size, and now and then left out. */
static elt_arrays draw_row(row *r) {
    elt_arrays x = {.out = {r->out}, .params = r->s.params};
    const elt_wide *inputs[ELT_MAX_INPUTS] = {NULL};
    for (uint32_t k = 0; k < r->s.def->inputs; k++) {
        const bool is_weight = elt_is_weight(r->s.op, k);
        if (is_weight && random_below(&r->source, 3) == 0)
            continue;
        const long double scale = any_scale(r);
        const size_t odd_one = random_below(&r->source, r->n);
        for (size_t i = 0; i < r->n; i++) {
            r->numbers[k][i].re = is_weight ? random_between(&r->source, 0.5, 2)
                                            : draw_number(r, scale, i == odd_one);
            r->numbers[k][i].im = draw_number(r, scale, false);
        }
        write_elements(r->s.dtype, r->n, r->numbers[k], r->arrays[k]);
        read_elements(r->s.dtype, r->n, r->arrays[k], r->numbers[k]);
        x.in[k] = r->arrays[k];
        inputs[k] = r->numbers[k];
    }
    row_oracle(&r->s, r->n, inputs, r->exact);
    return x;
}

/* An overflow counts as the power of two after the largest number. */
static double error_of(const elt_dtype_def *dtype, long double got, long double exact,
                       long double yardstick) {
    if (!isfinite(exact) || isnan(got))
        return got == exact || (isnan(got) && isnan(exact)) ? 0 : INFINITY;
    const long double limit = scalbnl(2, ilogb(dtype->max_finite));
    return (double)(fabsl(fminl(fmaxl(got, -limit), limit) - fminl(fmaxl(exact, -limit), limit)) /
                    ulp_at(dtype, yardstick));
}

static void judge(const row *r, size_t i, verdict *v) {
    const row_result *exact = &r->exact[i];
    const elt_wide got = r->got[i];
    const double error = fmax(error_of(r->s.out, got.re, exact->value.re, exact->yardstick.re),
                              error_of(r->s.out, got.im, exact->value.im, exact->yardstick.im));
    const double parts[] = {isnan(got.re) ? NAN : (double)got.re,
                            isnan(got.im) ? NAN : (double)got.im};
    v->hash = elt_hash_bytes(v->hash, parts, sizeof parts);
    if (error <= v->max_error)
        return;
    v->max_error = error;
    snprintf(v->worst_input, sizeof v->worst_input, "a row of %zu, %s", r->n, kind_names[r->kind]);
    if (error <= v->bound)
        return;
    char given[NUMBER_TEXT_SIZE], wanted[NUMBER_TEXT_SIZE];
    describe_number(r->s.out, got, given);
    describe_number(r->s.out, exact->value, wanted);
    snprintf(v->failure, sizeof v->failure,
             "%s of %s, gave %s for %s: an error of %.6g ULP, where the bound is %g",
             r->s.def->name, v->worst_input, given, wanted, error, v->bound);
    v->passed = false;
}

static void check_row(const verification *t, row *r, verdict verdicts[]) {
    const elt_arrays x = draw_row(r);
    const size_t results = elt_results_of_row(t->op, r->n), bytes = r->s.out->bytes;
    for (size_t v = 0; v < t->count; v++) {
        char *fence = r->out + results * bytes;
        memset(r->out, UNWRITTEN, (results + FENCE) * bytes);
        if (t->runner->run(t->runner->state, t->variants[v], r->n, &x) != ELT_OK)
            fail_call(&verdicts[v], r->n, "returned an error");
        if (memcmp(fence, fence + 1, FENCE * bytes - 1) != 0)
            fail_call(&verdicts[v], r->n, "wrote past the end of its output");
        read_elements(t->dtype, results, r->out, r->got);
        for (size_t i = 0; i < results; i++)
            judge(r, i, &verdicts[v]);
        verdicts[v].checked += r->n;
        const size_t twin = first_twin(t, v);
        if (t->compare_bits && verdicts[v].passed && verdicts[twin].passed &&
            verdicts[v].hash != verdicts[twin].hash)
            fail_call(&verdicts[v], r->n,
                      "gave other bits than a variant with which it must agree");
    }
}

static void vary_eps(row *r) {
    static const double choices[] = {1e-5, 1e-12, 0, 1};
    const elt_norm_params given = {sizeof given, choices[random_below(&r->source, 4)]};
    r->s.params = elt_kernel_params(r->s.op, r->s.dtype, &given, &r->params);
}

void verify_rows(const verification *t, size_t samples, uint64_t seed, verdict verdicts[]) {
    enum { SHORT = 70, MIDDLING = 1500 };
    const size_t room = FENCE + (samples >= LONG_ROW_FROM ? LONG_ROW : MIDDLING);
    row r = {.source = {seed}};
    r.s = subject_of(t->op, t->dtype, 0, &r.params);
    r.got = allocate(room, sizeof *r.got);
    r.out = allocate(room, r.s.out->bytes);
    r.exact = allocate(room, sizeof *r.exact);
    for (int k = 0; k < ELT_MAX_INPUTS; k++) {
        r.numbers[k] = allocate(room, sizeof(elt_wide));
        r.arrays[k] = allocate(room, r.s.in->bytes);
    }
    for (size_t done = 0, count = 0; done < samples; done += r.n, count++) {
        r.kind = (row_kind)(count % ROW_KINDS);
        r.n = 1 + random_below(&r.source, random_below(&r.source, 12) ? SHORT : MIDDLING);
        if (samples >= LONG_ROW_FROM && done % LONG_ROW_FROM < MIDDLING)
            r.n = LONG_ROW;
        if (elt_param_count(r.s.def) > 0)
            vary_eps(&r);
        check_row(t, &r, verdicts);
    }
    for (int k = 0; k < ELT_MAX_INPUTS; k++) {
        free(r.numbers[k]);
        free(r.arrays[k]);
    }
    free(r.got);
    free(r.out);
    free(r.exact);
}
