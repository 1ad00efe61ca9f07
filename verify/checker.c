#include "verify/checker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "verify/fence.h"
#include "verify/oracle.h"
#include "verify/screen.h"

enum {
    SLICE = 512, /* elements judged at a time, of which the oracle sees at least one */
    FENCE_BYTES = 128
};

/* A larger error must beat the record by this much to be worth the oracle's time. */
#define RECORD_STEP 1e-4

struct slice {
    size_t first, n;
    operands x[SLICE];
    expectation expected[SLICE];
    bool settled[SLICE]; /* by the oracle */
    bool screen_failed;
    elt_wide numbers[SLICE];
    size_t leaders[]; /* for each variant, the first whose verdict it can share */
};

void start_verdicts(const verification *t, verdict verdicts[]) {
    for (size_t v = 0; v < t->count; v++) {
        const bool promises_more =
            t->variants[v] && !(t->variants[v]->def.flags & ELT_VARIANT_FAST);
        const elt_tier tier = promises_more ? ELT_TIER_ACCURATE : t->tier;
        verdicts[v] = (verdict){.passed = true, .bound = elt_max_ulp(t->op, t->dtype, tier)};
    }
}

checker *checker_new(const verification *t, size_t capacity, verdict verdicts[]) {
    checker *c = allocate(1, sizeof *c);
    *c = (checker){.check = t, .verdicts = verdicts, .capacity = capacity};
    c->subject = subject_of(t->op, t->dtype, t->output, &c->params);
    for (int k = 0; k < operand_count(&c->subject); k++)
        c->inputs[k] = allocate(capacity * c->subject.in->bytes + FENCE_BYTES, 1);
    c->results = allocate(t->count, sizeof *c->results);
    for (size_t v = 0; v < t->count; v++)
        c->results[v] = allocate(capacity * c->subject.out->bytes + FENCE_BYTES, 1);
    if (c->subject.def->outputs > 1)
        c->unjudged = allocate(capacity, c->subject.signature.out_bytes[1 - t->output]);
    c->slice = allocate(1, sizeof *c->slice + t->count * sizeof *c->slice->leaders);
    start_verdicts(t, verdicts);
    return c;
}

void checker_free(checker *c) {
    for (size_t v = 0; v < c->check->count; v++)
        free(c->results[v]);
    free(c->results);
    for (int k = 0; k < ELT_MAX_INPUTS; k++)
        free(c->inputs[k]);
    free(c->unjudged);
    free(c->slice);
    free(c);
}

size_t first_twin(const verification *t, size_t variant) {
    size_t twin = 0;
    while (twin < variant && !(t->variants[twin] && t->variants[variant] &&
                               elt_same_bits(t->variants[twin], t->variants[variant])))
        twin++;
    return twin;
}

size_t first_of_algorithm(const verification *t, size_t variant) {
    const elt_variant *v = t->variants[variant];
    size_t first = 0;
    while (t->variants[first]->plugin != v->plugin ||
           strcmp(t->variants[first]->def.algorithm, v->def.algorithm) != 0)
        first++;
    return first;
}

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

void merge_verdict(verdict *total, const verdict *more) {
    const bool worse = more->max_error > total->max_error;
    const bool is_graver = total->only_misses && !more->only_misses;
    const bool is_alike = total->only_misses == more->only_misses;
    if (!more->passed && (total->passed || is_graver || (is_alike && worse))) {
        memcpy(total->failure, more->failure, sizeof total->failure);
        total->only_misses = more->only_misses;
    }
    if (worse) {
        total->max_error = more->max_error;
        memcpy(total->worst_input, more->worst_input, sizeof total->worst_input);
    }
    total->passed &= more->passed;
    total->checked += more->checked;
    total->hash = mix(total->hash, more->hash);
}

/* ---- Running ---- */

static elt_status call_kernel(void *state, const elt_variant *v, size_t n, const elt_arrays *x) {
    (void)state;
    return elt_run_variant(v, n, x);
}

const variant_runner run_directly = {call_kernel, NULL, .keeps_places = true};

void fail_call(verdict *v, size_t n, const char *what) {
    snprintf(v->failure, sizeof v->failure, "a call on %zu elements %s", n, what);
    v->passed = v->only_misses = false;
    v->max_error = INFINITY;
}

static char *input_at(const checker *c, int operand, size_t i) {
    return operand_at(&c->subject, c->inputs, operand, i);
}

bool checker_call(checker *c, size_t variant, size_t n, elt_arrays x, void *out) {
    const variant_runner *runner = c->check->runner;
    x.out[c->subject.output] = out;
    if (!x.out[1 - c->subject.output])
        x.out[1 - c->subject.output] = c->unjudged;
    if (runner->run(runner->state, c->check->variants[variant], n, &x) == ELT_OK)
        return true;
    fail_call(&c->verdicts[variant], n, "returned an error");
    return false;
}

static void run_variant(checker *c, size_t variant, size_t first, size_t n, char *out) {
    const subject *s = &c->subject;
    memset(out, UNWRITTEN, n * s->out->bytes + FENCE_BYTES);
    if (checker_call(c, variant, n, arguments_from(s, c->inputs, first), out) &&
        !is_unwritten(out + n * s->out->bytes, FENCE_BYTES))
        fail_call(&c->verdicts[variant], n, "wrote past the end of its output");
}

static void run_piece(checker *c, size_t first, size_t n) {
    const subject *s = &c->subject;
    for (size_t i = 1; s->def->inputs == 0 && i < n; i++) /* fill has one value for a call */
        memcpy(input_at(c, 0, first + i), input_at(c, 0, first), s->in->bytes);
    for (size_t v = 0; v < c->check->count; v++)
        run_variant(c, v, first, n, c->results[v] + first * s->out->bytes);
}

void checker_run(checker *c, size_t n, random_source *source) {
    for (size_t first = 0, length; first < n; first += length) {
        length = source ? 1 + random_below(source, random_below(source, 4) ? 70 : 1500) : n;
        length = length < n - first ? length : n - first;
        run_piece(c, first, length);
    }
}

/* ---- References ---- */

/* How far off the screen may be, in ULPs of the result. */
static double screen_margin(const subject *s) {
    const int screen_bits = s->in->kind == ELT_KIND_COMPLEX || conventions_of(s).steep ? 52 : 59;
    return fmax(ldexp(1, s->out->precision - screen_bits), 0x1p-20);
}

static void settle(checker *c, size_t i) {
    const subject *s = &c->subject;
    struct slice *slice = c->slice;
    const expected_part *screened = slice->expected[i].parts;
    const elt_wide estimate = {screened[0].value, screened[1].value};
    expect(s, &slice->x[i], oracle_value(s, &slice->x[i]), true, &slice->expected[i]);
    slice->settled[i] = true;
    slice->screen_failed |= error_in_ulps(s, &slice->expected[i], estimate) > screen_margin(s);
}

static void screen_slice(checker *c) {
    const subject *s = &c->subject;
    struct slice *slice = c->slice;
    for (int k = 0; k < operand_count(s); k++) {
        read_elements(operand_dtype(s, k), slice->n, input_at(c, k, slice->first), slice->numbers);
        for (size_t i = 0; i < slice->n; i++)
            slice->x[i].in[k] = slice->numbers[i];
    }
    const bool exact = !s->built_in || !elt_is_float(s->in);
    elt_wide (*value)(const subject *, const operands *) = exact ? oracle_value
                                                           : s->in->kind == ELT_KIND_COMPLEX
                                                               ? screen_complex
                                                               : screen_real;
    slice->screen_failed = false;
    for (size_t i = 0; i < slice->n; i++) {
        expect(s, &slice->x[i], value(s, &slice->x[i]), exact, &slice->expected[i]);
        slice->settled[i] = exact;
    }
    if (!exact)
        settle(c, 0);
}

/* ---- Judging ---- */

double checker_tolerance(const checker *c, size_t variant) {
    const verdict *v = &c->verdicts[variant];
    const double record = v->max_error + RECORD_STEP;
    return v->passed ? fmax(fmin(record, v->bound - screen_margin(&c->subject)), 0) : record;
}

static void note_record(checker *c, verdict *v, size_t i, double error) {
    const subject *s = &c->subject;
    v->max_error = error;
    describe_operands(s, &c->slice->x[i], v->worst_input, sizeof v->worst_input);
    if (error <= v->bound || (!v->passed && !v->only_misses))
        return;

    const expected_part *exact = c->slice->expected[i].parts;
    char got[NUMBER_TEXT_SIZE], wanted[NUMBER_TEXT_SIZE], why[96] = "";
    describe_number(s->out, c->slice->numbers[i], got);
    describe_number(s->out, (elt_wide){exact[0].value, exact[1].value}, wanted);
    if (isfinite(error))
        snprintf(why, sizeof why, ": an error of %.6g ULP, where the bound is %g", error, v->bound);
    snprintf(v->failure, sizeof v->failure, "%s(%s) gave %s for %s%s%s", s->def->name,
             v->worst_input, got, wanted, s->output ? " in its second output" : "", why);
    v->passed = false;
    v->only_misses = true;
}

static const char *slice_results(const checker *c, size_t variant) {
    return c->results[variant] + c->slice->first * c->subject.out->bytes;
}

static void judge_variant(checker *c, size_t variant) {
    const subject *s = &c->subject;
    struct slice *slice = c->slice;
    verdict *v = &c->verdicts[variant];
    read_elements(s->result_dtype, slice->n, slice_results(c, variant), slice->numbers);
    double tolerance = checker_tolerance(c, variant);
    for (size_t i = 0; i < slice->n; i++) {
        double error = error_in_ulps(s, &slice->expected[i], slice->numbers[i]);
        if (error <= tolerance)
            continue;
        if (!slice->settled[i]) {
            settle(c, i);
            error = error_in_ulps(s, &slice->expected[i], slice->numbers[i]);
        }
        if (error > v->max_error)
            note_record(c, v, i, error);
        tolerance = checker_tolerance(c, variant);
    }
}

/* The bits of a result's parts, with every NaN made the same. */
static uint64_t fingerprint(const elt_dtype_def *dtype, const char *element, elt_wide number) {
    const size_t bytes = dtype->bytes / parts_of(dtype);
    uint64_t parts[2] = {0, 0};
    for (int p = 0; p < parts_of(dtype); p++) {
        memcpy(&parts[p], element + p * bytes, bytes);
        parts[p] = isnan(p ? number.im : number.re) ? UINT64_MAX : parts[p];
    }
    return mix(mix(0, parts[0]), parts[1]);
}

void checker_compare(checker *c, size_t variant, size_t i, const char *other, const char *whom) {
    const subject *s = &c->subject;
    const char *own = c->results[variant] + i * s->out->bytes;
    elt_wide mine, theirs;
    read_elements(s->result_dtype, 1, own, &mine);
    read_elements(s->result_dtype, 1, other, &theirs);
    if (fingerprint(s->out, own, mine) == fingerprint(s->out, other, theirs))
        return;

    operands x = {0};
    for (int k = 0; k < operand_count(s); k++)
        read_elements(operand_dtype(s, k), 1, input_at(c, k, i), &x.in[k]);
    char input[INPUT_TEXT_SIZE], got[NUMBER_TEXT_SIZE], wanted[NUMBER_TEXT_SIZE];
    describe_operands(s, &x, input, sizeof input);
    describe_number(s->out, mine, got);
    describe_number(s->out, theirs, wanted);
    verdict *v = &c->verdicts[variant];
    snprintf(v->failure, sizeof v->failure, "%.*s(%s) gave %s, but %.*s, which must agree, gave %s",
             ELT_MAX_NAME, s->def->name, input, got, 2 * ELT_MAX_NAME, whom, wanted);
    v->passed = v->only_misses = false;
}

static bool same_results(const checker *c, size_t a, size_t b) {
    return memcmp(slice_results(c, a), slice_results(c, b), c->slice->n * c->subject.out->bytes) ==
           0;
}

static void compare_with_twin(checker *c, size_t variant) {
    const size_t twin = first_twin(c->check, variant);
    verdict *v = &c->verdicts[variant];
    if (v->hash == c->verdicts[twin].hash)
        return;
    const size_t end = c->slice->first + c->slice->n;
    for (size_t i = c->slice->first; i < end && v->passed && c->verdicts[twin].passed; i++)
        checker_compare(c, variant, i, c->results[twin] + i * c->subject.out->bytes,
                        c->check->variants[twin]->def.name);
}

void checker_run_alone(checker *c, size_t n) {
    _Alignas(sizeof(elt_c128)) char alone[sizeof(elt_c128) + FENCE_BYTES];
    for (size_t v = 0; v < c->check->count; v++) {
        for (size_t i = 0; i < n && c->verdicts[v].passed; i++) {
            run_variant(c, v, i, 1, alone);
            if (c->verdicts[v].passed)
                checker_compare(c, v, i, alone, "a call on that element alone");
        }
    }
}

static size_t find_leader(const checker *c, size_t variant) {
    const verdict *v = &c->verdicts[variant];
    for (size_t leader = 0; leader < variant; leader++) {
        const verdict *other = &c->verdicts[leader];
        if (other->hash == v->hash && other->bound == v->bound && other->passed == v->passed &&
            other->only_misses == v->only_misses && other->max_error == v->max_error &&
            same_results(c, leader, variant))
            return leader;
    }
    return variant;
}

static void tally(checker *c, size_t variant) {
    const struct slice *slice = c->slice;
    verdict *v = &c->verdicts[variant];
    for (size_t i = 0; i < slice->n; i++)
        v->hash = mix(v->hash, fingerprint(c->subject.out,
                                           slice_results(c, variant) + i * c->subject.out->bytes,
                                           slice->numbers[i]));
    v->checked += slice->n;
}

/* Where the screen is caught out, the oracle takes over the whole slice. */
static void judge_again_exactly(checker *c) {
    for (size_t i = 0; i < c->slice->n; i++)
        if (!c->slice->settled[i])
            settle(c, i);
    for (size_t v = 0; v < c->check->count; v++)
        judge_variant(c, v);
}

static void judge_slice(checker *c) {
    const size_t count = c->check->count;
    size_t *leaders = c->slice->leaders;
    screen_slice(c);
    for (size_t v = 0; v < count; v++)
        leaders[v] = find_leader(c, v);
    for (size_t v = 0; v < count; v++) {
        if (leaders[v] == v) {
            judge_variant(c, v);
            tally(c, v);
        } else {
            c->verdicts[v] = c->verdicts[leaders[v]];
        }
    }
    if (c->slice->screen_failed)
        judge_again_exactly(c);
    for (size_t v = 0; v < count && c->check->compare_bits; v++)
        compare_with_twin(c, v);
}

void checker_judge(checker *c, size_t n) {
    for (size_t first = 0; first < n; first += SLICE) {
        c->slice->first = first;
        c->slice->n = n - first < SLICE ? n - first : SLICE;
        judge_slice(c);
    }
}
