/* The variants are checked together, as they share the reference and some must agree in their bits.
 * If that hangs, the thread that stands still names the kernel. A crash says less: other threads
 * were in other kernels, and the damage may be older than the crash. So each variant is then tried
 * alone, and those that survive are checked together again. */
#include "tuner/measure/guarded_check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "tuner/measure/isolate.h"

typedef struct {
    const trial *trial;
    const effort *effort;
    const guard *guard;
    verdict *verdicts; /* until the end, those that pass are the ones still to be checked */
} inquiry;

/* A job for isolate_job. The variants follow the verdicts. */
typedef struct {
    trial trial;
    effort effort;
    void (*prepare)(void);
    verdict found[];
} attempt;

static const elt_variant **variants_of(attempt *a) { return (void *)(a->found + a->trial.count); }

static void run_attempt(void *argument) {
    attempt *a = argument;
    a->prepare();
    const variant_runner runner = isolation_watched(a->trial.runner);
    trial watched = a->trial;
    watched.variants = variants_of(a);
    watched.runner = &runner;
    verify_thoroughly(&watched, &a->effort, a->found);
}

static bool survives(const inquiry *q, const elt_variant *const *variants, size_t count,
                     verdict *found, isolation_failure *failure) {
    const size_t bytes = sizeof(attempt) + count * (sizeof *found + sizeof(const elt_variant *));
    attempt *a = allocate(bytes, 1);
    *a = (attempt){*q->trial, *q->effort, q->guard->prepare};
    a->trial.count = count;
    memcpy(variants_of(a), variants, count * sizeof(const elt_variant *));
    const isolation_limits limits = {INFINITY, q->guard->patience};
    const bool done = isolate_job(run_attempt, a, bytes, limits, failure) == ISOLATION_DONE;
    memcpy(found, a->found, count * sizeof *found);
    free(a);
    return done;
}

/* False if the child failed, and then the verdicts are as they were. */
static bool check_together(const inquiry *q, isolation_failure *failure) {
    const trial *t = q->trial;
    const elt_variant **variants = allocate(t->count, sizeof(const elt_variant *));
    verdict *found = allocate(t->count, sizeof *found);
    size_t count = 0;
    for (size_t v = 0; v < t->count; v++)
        if (q->verdicts[v].passed)
            variants[count++] = t->variants[v];
    const bool done = count == 0 || survives(q, variants, count, found, failure);
    for (size_t v = 0, next = 0; done && v < t->count; v++)
        if (q->verdicts[v].passed)
            q->verdicts[v] = found[next++];
    free(found);
    free(variants);
    return done;
}

static void fail(verdict *v, const isolation_failure *failure) {
    const double bound = v->bound;
    *v = isolation_verdict(failure);
    v->bound = bound;
}

/* False if each survives. */
static bool fail_those_that_die_alone(const inquiry *q) {
    bool any = false;
    for (size_t v = 0; v < q->trial->count; v++) {
        verdict ignored;
        isolation_failure failure;
        if (q->verdicts[v].passed && !survives(q, &q->trial->variants[v], 1, &ignored, &failure)) {
            fail(&q->verdicts[v], &failure);
            any = true;
        }
    }
    return any;
}

/* Without a culprit no variant can be cleared, so all fail. */
static void fail_culprit(const inquiry *q, isolation_failure *failure) {
    if (!failure->culprit) {
        char *reason =
            format_text("it survives alone, but not with the other variants: %s", failure->reason);
        snprintf(failure->reason, sizeof failure->reason, "%s", reason);
        free(reason);
    }
    for (size_t v = 0; v < q->trial->count; v++)
        if (q->verdicts[v].passed &&
            (!failure->culprit || failure->culprit == q->trial->variants[v]))
            fail(&q->verdicts[v], failure);
}

void verify_guarded(const trial *t, const effort *e, const guard *g, verdict verdicts[]) {
    const inquiry q = {t, e, g, verdicts};
    start_verdicts(t, verdicts);
    for (isolation_failure failure; !check_together(&q, &failure);)
        if (failure.hung || !fail_those_that_die_alone(&q))
            fail_culprit(&q, &failure);
}
