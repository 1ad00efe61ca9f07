#include "tuner/search/survey.h"

#include <math.h>

#include "measure/race.h"
#include "runtime/reduce/reduction.h"
#include "runtime/reduce/variants.h"
#include "runtime/registry/rules.h"
#include "support/list.h"

enum { DENSE_BELOW = 512, SPARSE_FROM_BYTES = 1 << 20 };

#define AMORTISED_NS 40e3 /* in a call this long, fixed costs no longer show */
#define HOPELESS 1.15
#define FAR_BEHIND 1.5 /* such a variant rests until arrays are REST_FACTOR times as long */
#define SET_UP_NS 100  /* a lag this small may be a fixed cost, which longer arrays hide */
#define REST_FACTOR 4
#define LONG_CALL_NS 1e6
#define SLOWER_THAN_MEMORY 4.0 /* bytes per nanosecond */

size_t survey_lengths(size_t top, size_t element_bytes, size_t sizes[MAX_LENGTHS]) {
    /* Long calls are dear, so those lengths are 4 times apart, counted down from the top. */
    size_t sparse = 0;
    while ((top >> 2 * (sparse + 1)) * element_bytes >= SPARSE_FROM_BYTES)
        sparse++;
    size_t count = 0;
    for (size_t n = 1; n + n / 4 < top >> 2 * sparse; n += n < DENSE_BELOW ? n / 4 + 1 : n)
        sizes[count++] = n;
    do
        sizes[count++] = top >> 2 * sparse;
    while (sparse-- > 0);
    return count;
}

static double best_ns(const length_times *at) {
    const size_t fastest = fastest_of(at->ns, at->timed);
    return fastest == NO_CANDIDATE ? INFINITY : at->ns[fastest];
}

/* Data that lies further away never makes a kernel faster. So once its fixed costs are amortised,
 * its best time per element so far bounds its time on any longer array. Until then this is 0. */
static double least_ns(const survey *s, size_t v, size_t n) {
    double per_element = INFINITY;
    bool amortised = false;
    FOR_EACH (const length_times, at, s->lengths, s->count) {
        if (set_has(at->timed, v)) {
            per_element = fmin(per_element, at->ns[v] / (double)at->n);
            amortised |= at->ns[v] >= AMORTISED_NS;
        }
    }
    return amortised ? per_element * (double)n : 0;
}

bool streams(const elt_variant *v) { return v->def.flags & ELT_VARIANT_STREAMS; }

size_t default_length(const elt_variant *v) { return v->def.default_from / elt_output_bytes(v); }

size_t earliest_length(const elt_variant *v) { return v->plugin ? 0 : default_length(v) / 4; }

static bool is_for_length(const elt_variant *v, size_t n) {
    return n >= earliest_length(v) &&
           (n <= ELT_LONGEST_TURNED || !(v->def.flags & ELT_VARIANT_TURNS_ROWS));
}

static candidate_set out_of_range(const variant_list *list, size_t n, candidate_set wanted) {
    candidate_set found = {0};
    FOR_EACH_IN(v, wanted) {
        if (!is_for_length(list->variants[v], n))
            set_add(&found, v);
    }
    return set_count(found) < set_count(wanted) ? found : (candidate_set){0};
}

trial survey_trial(const survey *s, const variant_list *list, size_t v, const op_problem *problem) {
    const double guess = s->count > 0 ? survey_ns(s, v, (double)problem->n) : 0;
    return (trial){list->variants[v], problem, .threads = 1,
                   .guessed_ns = isfinite(guess) ? guess : 0};
}

/* How many times slower than the best it lately was, if that spares it this length. Otherwise 0. */
static double resting_ratio(const survey *s, size_t v, size_t n) {
    for (size_t i = s->count; i-- > 0 && s->lengths[i].n * REST_FACTOR > n;) {
        const length_times *at = &s->lengths[i];
        if (set_has(at->timed, v))
            return at->ns[v] > FAR_BEHIND * best_ns(at) + SET_UP_NS ? at->ns[v] / best_ns(at) : 0;
    }
    return 0;
}

static candidate_set resting(const survey *s, size_t n, candidate_set wanted) {
    candidate_set found = {0};
    FOR_EACH_IN(v, wanted) {
        if (resting_ratio(s, v, n) > 0)
            set_add(&found, v);
    }
    return set_count(found) < set_count(wanted) ? found : (candidate_set){0};
}

/* Those that trailed at the last length, and at their best could not match its leader at this one.
 * They come back when memory slows the leader down, which is where streaming stores win. */
static candidate_set hopeless(const survey *s, const backend *b, const variant_list *list, size_t n,
                              candidate_set wanted) {
    candidate_set found = {0};
    if (s->count == 0)
        return found;
    const length_times *last = &s->lengths[s->count - 1];
    const size_t leader = fastest_of(last->ns, wanted);
    double leader_ns = 0;
    FOR_EACH_IN(v, wanted) {
        const double least = least_ns(s, v, n);
        if (least == 0 || last->ns[v] < HOPELESS * last->ns[leader])
            continue;
        if (leader_ns == 0) {
            const op_problem problem = {n, .read_back = true};
            trial probe = survey_trial(s, list, leader, &problem);
            b->sample(&probe, 1, 1, &leader_ns);
        }
        if (least > HOPELESS * leader_ns)
            set_add(&found, v);
    }
    return found;
}

void survey_race(const survey *s, length_times *at, const backend *b, const variant_list *list,
                 candidate_set rivals, double effort) {
    const op_problem problem = {at->n, .read_back = true};
    trial trials[MAX_CANDIDATES];
    FOR_EACH_IN(v, rivals) { trials[v] = survey_trial(s, list, v, &problem); }
    (set_count(at->timed) ? race_again : race)(b->sample, trials, rivals, effort, at->ns);
    at->timed = set_union(at->timed, rivals);
}

length_times *survey_extend(survey *s, const backend *b, const variant_list *list, size_t n,
                            candidate_set wanted, candidate_set always, double effort) {
    length_times *at = &s->lengths[s->count];
    *at = (length_times){.n = n, .incumbent = NO_CANDIDATE, .untuned = NO_CANDIDATE};
    const candidate_set unfit = out_of_range(list, n, wanted);
    wanted = set_without(wanted, unfit);
    const candidate_set idle = set_without(resting(s, n, wanted), always);
    wanted = set_without(wanted, idle);
    wanted = set_without(wanted, hopeless(s, b, list, n, wanted));
    survey_race(s, at, b, list, set_union(wanted, always), effort);

    const double behind = best_ns(at) * HOPELESS * 1.001; /* and so still trailing */
    for (size_t v = 0; v < list->count; v++) {
        if (!list->verdicts[v].passed || set_has(unfit, v))
            at->ns[v] = INFINITY;
        else if (set_has(idle, v))
            at->ns[v] = best_ns(at) * resting_ratio(s, v, n);
        else if (!set_has(at->timed, v))
            at->ns[v] = fmax(least_ns(s, v, n), behind);
    }
    s->count++;
    return at;
}

bool survey_is_compute_bound(const survey *s, size_t element_bytes) {
    if (s->count == 0 || best_ns(&s->lengths[s->count - 1]) < LONG_CALL_NS)
        return false;
    /* Judged at its best, since an interruption of one long call must not end the survey. */
    FOR_EACH (const length_times, at, s->lengths, s->count)
        if ((double)(at->n * element_bytes) > SLOWER_THAN_MEMORY * best_ns(at))
            return false;
    return true;
}

double survey_ns(const survey *s, size_t variant, double n) {
    const length_times *above = s->lengths, *last = &s->lengths[s->count - 1];
    while (above < last && (double)above->n < n)
        above++;
    if (above == s->lengths || (double)above->n <= n ||
        isinf(above->ns[variant] + above[-1].ns[variant]))
        return above->ns[variant] * n / (double)above->n;
    const length_times *below = above - 1;
    const double along = (n - (double)below->n) / (double)(above->n - below->n);
    return below->ns[variant] + along * (above->ns[variant] - below->ns[variant]);
}
