/* The variants are checked together: they share the reference, and some must give equal bits. */
#include "verify/guarded_check.h"

#include <stdio.h>

#include "measure/examine.h"

static elt_status run_watched(void *state, const elt_variant *v, size_t n, const elt_arrays *x) {
    const variant_runner *inner = state;
    isolation_watch(v);
    const elt_status status = inner->run(inner->state, v, n, x);
    isolation_watch(NULL);
    return status;
}

variant_runner watched_runner(const variant_runner *inner) {
    return (variant_runner){run_watched, (void *)inner, inner->keeps_places};
}

typedef struct {
    verification check;
    effort effort;
    void (*prepare)(void);
} inquiry;

static void check(candidate_list list, const void *context) {
    inquiry q = *(const inquiry *)context;
    q.prepare();
    const variant_runner runner = watched_runner(q.check.runner);
    q.check.runner = &runner;
    q.check.variants = (const void *)list.candidates;
    q.check.count = list.count;
    verify_thoroughly(&q.check, &q.effort, list.verdicts);
}

void verify_guarded(const verification *t, const effort *e, const guard *g, verdict verdicts[]) {
    const inquiry q = {*t, *e, g->prepare};
    const examination how = {check, .context = &q, .context_bytes = sizeof q, .on_threads = true};
    const candidate_list list = {t->count, (const void *)t->variants, verdicts};
    isolation_failure failure = {0}, of_all = {0};
    start_verdicts(t, verdicts);
    if (examine(list, &how, (isolation_limits){INFINITY, g->patience}, &failure) == ISOLATION_DONE)
        return;
    /* Without a culprit no variant can be cleared. */
    snprintf(of_all.reason, sizeof of_all.reason,
             "it survives alone, but not with the other variants: %.500s", failure.reason);
    fail_candidates(list, &of_all);
}
