#include "tuner/search/sweep_times.h"

#include "measure/stats.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"

enum { ROUNDS = 15, CPU_LENGTH = 2048, GPU_LENGTH = 1 << 22 };

/* On a CPU the arrays stay in the cache. On a GPU, a short call would time only the launch. */
static size_t length_on(const backend *b, entry_key key) {
    const size_t wanted = b->kind == ELT_DEVICE_CPU ? CPU_LENGTH : GPU_LENGTH;
    const size_t most = backend_most_elements(b, key);
    return wanted < most ? wanted : most;
}

static bool has_sweep(const variant_list *list) {
    for (size_t v = 0; v < list->count; v++)
        if (elt_is_swept(list->variants[v]))
            return true;
    return false;
}

void time_sweep(const variant_list *list, const backend *b, sweep_times *times) {
    if (!has_sweep(list))
        return;
    times->n = length_on(b, list->key);
    const op_problem problem = {.n = times->n};
    SCOPED trial *trials = allocate(list->count, sizeof *trials);
    size_t count = 0;
    for (size_t v = 0; v < list->count; v++)
        if (list->verdicts[v].passed ||
            (list->verdicts[v].only_misses && elt_is_swept(list->variants[v])))
            trials[count++] = variant_trial(list->variants[v], &problem);
    SCOPED double *ns = allocate(count * ROUNDS, sizeof *ns);
    b->sample(trials, count, ROUNDS, ns);
    for (size_t i = 0; i < count; i++)
        times->ns[variant_index(list, trials[i].candidate)] =
            stats_quantile(&ns[i * ROUNDS], ROUNDS, 0.25);
}
