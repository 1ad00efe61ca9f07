#include "verify/thorough.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "verify/exhaustive.h"
#include "verify/oracle.h"
#include "verify/placement.h"
#include "verify/rows.h"
#include "verify/samples.h"

enum { BATCH = 4096, QUICK_SAMPLES = 2 * BATCH, MAX_SAMPLE_SHARES = 64, BATCHES_A_SHARE = 8 };
enum { SWEEP_SAMPLES = 32 * QUICK_SAMPLES };
enum { LONE_CALLS = 256 }; /* in each share, to show a result that depends on its neighbours */

/* The work is cut into shares, each with verdicts of its own: first the fixed inputs, then the
 * samples, the placements of the arrays, and the exhaustive scan. */
typedef struct {
    const verification *check;
    const effort *effort;
    size_t samples, sample_shares, shares;
    atomic_size_t next;
    verdict *found;
} work;

static void check_batch(checker *c, size_t n, random_source *lengths) {
    checker_run(c, n, lengths);
    checker_judge(c, n);
}

static void check_fixed_inputs(const verification *t, verdict verdicts[]) {
    const bool narrow = elt_dtype_info(t->dtype)->bytes <= 2;
    checker *c = checker_new(t, narrow ? MAX_EVERY_SAMPLE : MAX_SPECIAL_SAMPLES, verdicts);
    check_batch(c, special_samples(&c->subject, c->inputs), &(random_source){0});
    if (has_few_inputs(&c->subject))
        check_batch(c, every_sample(&c->subject, c->inputs), NULL);
    checker_free(c);
}

/* The fixed inputs meet the default params, and the samples meet others. */
static void vary_params(checker *c, random_source *source) {
    subject *s = &c->subject;
    if (elt_param_count(s->def) == 0 || !s->built_in) /* a plugin's may have a narrow domain */
        return;
    elt_params given = {.size = s->signature.params_bytes};
    for (int i = 0; i < ELT_MAX_PARAMS; i++)
        given.values[i] = random_between(source, -3, 3);
    s->params = elt_kernel_params(s->op, s->dtype, &given, &c->params);
}

/* Hard samples put a rare lane in almost every vector, so a run of typical ones follows them. */
static void draw_batch(checker *c, random_source *source, size_t n) {
    const size_t hard = n - n / 4;
    void *rest[ELT_MAX_INPUTS] = {NULL};
    for (int k = 0; k < operand_count(&c->subject); k++)
        rest[k] = operand_at(&c->subject, c->inputs, k, hard);
    hard_samples(&c->subject, source, hard, c->inputs);
    typical_samples(&c->subject, source, n - hard, rest);
    vary_params(c, source);
}

static void check_samples(const work *w, size_t share, verdict verdicts[]) {
    checker *c = checker_new(w->check, BATCH, verdicts);
    for (size_t first = share * BATCH; first < w->samples; first += w->sample_shares * BATCH) {
        random_source source = {w->effort->seed};
        source.state = random_bits(&source) ^ first;
        source.state = random_bits(&source);
        const size_t n = w->samples - first < BATCH ? w->samples - first : BATCH;
        draw_batch(c, &source, n);
        check_batch(c, n, &source);
        if (first == share * BATCH)
            checker_run_alone(c, n < LONE_CALLS ? n : LONE_CALLS);
    }
    checker_free(c);
}

/* A few hard inputs among typical ones, so that both the main and the rare paths run. */
static void check_arrays(const verification *t, verdict verdicts[]) {
    enum { HARD_EVERY = 97 };
    checker *c = checker_new(t, PLACEMENT_INPUTS, verdicts);
    random_source source = {0};
    typical_samples(&c->subject, &source, PLACEMENT_INPUTS, c->inputs);
    for (size_t i = HARD_EVERY; i < PLACEMENT_INPUTS; i += HARD_EVERY) {
        void *at[ELT_MAX_INPUTS];
        for (int k = 0; k < operand_count(&c->subject); k++)
            at[k] = operand_at(&c->subject, c->inputs, k, i);
        hard_samples(&c->subject, &source, 1, at);
    }
    check_placements(c, &source);
    checker_free(c);
}

static bool take_share(work *w) {
    const size_t share = w->next++;
    if (share >= w->shares)
        return false;
    verdict *verdicts = w->found + share * w->check->count;
    if (share == 0)
        check_fixed_inputs(w->check, verdicts);
    else if (share <= w->sample_shares)
        check_samples(w, share - 1, verdicts);
    else if (share == w->sample_shares + 1)
        check_arrays(w->check, verdicts);
    else
        check_exhaustively(w->check, share - 2 - w->sample_shares, verdicts);
    return true;
}

static void *help(void *w) {
    while (take_share(w))
        continue;
    oracle_leave_thread();
    return NULL;
}

/* A thread that cannot start only makes it slower. */
static void do_work(work *w) {
    SCOPED pthread_t *helpers = allocate((size_t)w->effort->threads, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < (size_t)w->effort->threads && started + 1 < w->shares &&
           pthread_create(&helpers[started], NULL, help, w) == 0)
        started++;
    while (take_share(w))
        if (w->effort->progress)
            w->effort->progress(w->check, fmin((double)w->next / (double)w->shares, 1));
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

static work plan_work(const verification *t, const effort *e) {
    elt_params_copy scratch;
    const subject s = subject_of(t->op, t->dtype, t->output, &scratch);
    work w = {.check = t, .effort = e, .samples = e->samples};
    /* Where every input is checked anyway, samples add only odd lengths and neighbours. */
    if (has_few_inputs(&s) && !s.params && w.samples > BATCH)
        w.samples = BATCH;
    w.sample_shares = 1 + w.samples / (BATCH * BATCHES_A_SHARE);
    if (w.sample_shares > MAX_SAMPLE_SHARES)
        w.sample_shares = MAX_SAMPLE_SHARES;
    w.shares =
        2 + w.sample_shares + (e->exhaustive && can_check_exhaustively(t) ? EXHAUSTIVE_SHARES : 0);
    return w;
}

static void verify_output(const verification *t, const effort *e, verdict verdicts[]) {
    work w = plan_work(t, e);
    w.found = allocate(w.shares * t->count, sizeof *w.found);
    do_work(&w);
    for (size_t v = 0; v < t->count; v++) {
        verdicts[v].checked = 0; /* every output meets the same inputs */
        for (size_t share = 0; share < w.shares; share++)
            merge_verdict(&verdicts[v], &w.found[share * t->count + v]);
    }
    free(w.found);
    /* Our own tests try our kernels on long arrays. fill's inputs differ from call to call. */
    for (size_t v = 0; t->serves && elt_op_info(t->op)->inputs > 0 && v < t->count; v++)
        if (t->variants[v]->plugin && t->serves(t->variants[v]))
            check_long_calls(t, v, &verdicts[v]);
}

bool verify_thoroughly(const verification *t, const effort *e, verdict verdicts[]) {
    start_verdicts(t, verdicts);
    if (elt_is_reduction(t->op))
        verify_rows(t, e->samples, e->seed, verdicts);
    else
        for (verification each = *t; each.output < elt_op_info(t->op)->outputs; each.output++)
            verify_output(&each, e, verdicts);
    bool passed = true;
    for (size_t v = 0; v < t->count; v++)
        passed &= verdicts[v].passed;
    return passed;
}

size_t samples_for(const verification *t, size_t usual) {
    for (size_t v = 0; v < t->count; v++)
        if (elt_is_swept(t->variants[v]))
            return SWEEP_SAMPLES;
    return usual;
}

bool verify_quickly(elt_op op, elt_dtype dtype, elt_tier tier, const elt_variant *const variants[],
                    size_t count, const variant_runner *runner, verdict verdicts[]) {
    const verification t = {op, dtype, tier, variants, count, runner, .compare_bits = false};
    return verify_thoroughly(&t, &(effort){.samples = samples_for(&t, QUICK_SAMPLES), .threads = 1},
                             verdicts);
}
