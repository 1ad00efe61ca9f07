/* From which size more threads pay. A band's variant also serves callers that allow one thread, so
 * it is chosen for them and stays. Most programs compute between calls, so the pool is asleep. */
#include "measure/race.h"
#include "tuner/search/search.h"

#define LEAST_CALL_NS 50e3 /* on less, the gain depends on how deeply a core happens to sleep */
#define LONG_CALL_NS 500e3
#define LONGEST_CALL_NS 4e6
#define WORTH_MORE_CORES 1.25
#define NO_SLOWER 0.95
enum { REPEATS = 3 };

static void note(search *s, trial t, double ns) {
    if (s->thread_timing_count < MAX_THREAD_TIMINGS)
        s->thread_timings[s->thread_timing_count++] = (timing){t, trial_length(&t), ns};
}

/* More threads must be clearly faster than fewer. But where the incumbent has threads, the first
 * keep a tie: for seconds on end, two cores of a virtual machine may be one real core. */
static double gain_needed(const search *s, size_t n, bool first_step) {
    const bool threaded = elt_band_for(&s->incumbent, n)->threads > 1;
    return threaded && first_step ? NO_SLOWER : WORTH_MORE_CORES;
}

/* Races `current` threads against each of the larger counts, and returns how many of those to move
 * past. */
static size_t race_counts(search *s, size_t n, int32_t current, const int32_t *larger) {
    const trial base = {elt_band_for(&s->plan, n)->variant, &(op_problem){.n = n}, current,
                        .cold = true};
    trial trials[MAX_THREAD_COUNTS + 1] = {base};
    size_t count = 1;
    for (; larger[count - 1]; count++) {
        trials[count] = base;
        trials[count].threads = larger[count - 1];
    }
    double ns[MAX_THREAD_COUNTS + 1];
    race(s->backend->sample, trials, set_first(count), s->effort, ns);
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        note(s, trials[i], ns[i]);
        if (ns[i] * gain_needed(s, n, current == 1 && i == 1) < ns[best])
            best = i;
    }
    return best;
}

/* The incumbent's choice stands unless every one of several races goes against it. */
static size_t repeated_step(search *s, size_t n, int32_t current, const int32_t *larger) {
    const bool had_more = elt_band_for(&s->incumbent, n)->threads > current;
    size_t step = 0;
    for (int i = 0; i < REPEATS; i++) {
        step = race_counts(s, n, current, larger);
        if ((step > 0) == had_more)
            break;
    }
    return step;
}

void search_threads(const variant_list *list, search *s) {
    const size_t surveyed = s->survey.lengths[s->survey.count - 1].n;
    const size_t top = backend_most_elements(s->backend, list->key);
    const int32_t *larger = s->backend->thread_counts;
    int32_t current = 1;
    for (size_t n = 2; *larger && n <= top; n *= 2) {
        const double alone_ns = search_plan_ns(s, list, &s->plan, (double)n);
        if (alone_ns < LEAST_CALL_NS)
            continue;
        /* A slow kernel's survey ends early, yet many cores may only pay beyond it. */
        if (n > surveyed && alone_ns > LONGEST_CALL_NS * current)
            break;
        const size_t step = repeated_step(s, n, current, larger);
        if (step > 0) {
            larger += step;
            current = larger[-1];
            plan_add_threads(&s->plan, n, current);
        }
        if (alone_ns > LONG_CALL_NS * current)
            n *= 2;
    }
}
