#include "tuner/search/search.h"

#include <math.h>

#include "measure/race.h"
#include "support/list.h"
#include "tuner/search/libm.h"

enum { ALGORITHM_BY_BYTES = 1 << 20, MAX_CONFIRMATIONS = 8 };

#define CROSSOVER_TIE 0.015
#define WORTH_AN_ENTRY 1.01 /* over all sizes; or */
#define WORTH_A_BAND 1.10   /* at one */
#define CHEAP_CALL_NS 200e3
#define LONGEST_CHECK_NS 20e6

static size_t element_bytes(const variant_list *list) {
    return arrays_element_bytes(list->key.op, list->key.dtype);
}

static size_t variant_at(const variant_list *list, const elt_plan *plan, size_t n) {
    return variant_index(list, elt_band_for(plan, n)->variant);
}

static double fastest_ns(const survey *s, double n) {
    double ns = INFINITY;
    FOR_EACH_IN(v, s->lengths[0].timed) { ns = fmin(ns, survey_ns(s, v, n)); }
    return ns;
}

/* The time that the usage spends on calls of `low` elements or more, and fewer than `high`. */
static double usage_between(const search *s, double low, double high) {
    double ns = 0;
    for (size_t i = 0; s->usage && i < SIZE_CLASSES; i++) {
        const double calls = s->usage->calls[i], n = calls > 0 ? s->usage->elements[i] / calls : 0;
        if (n > 0 && n >= low && n < high)
            ns += calls * fastest_ns(&s->survey, n);
    }
    return ns;
}

/* A length stands for the sizes nearest to it, and the last for all beyond. Each doubling counts
 * alike, but a program's own sizes count for twice as much as all of those. */
static void weigh(search *s, const variant_list *list) {
    const double beyond = 2.0 * (double)backend_most_elements(s->backend, list->key);
    const double used = usage_between(s, 0, INFINITY);
    double low = 1;
    for (size_t i = 0; i < s->survey.count; i++) {
        length_times *at = &s->survey.lengths[i];
        const bool last = i + 1 == s->survey.count;
        const double high = last ? beyond : ceil(sqrt((double)at->n * (double)at[1].n));
        at->weight = log2(high / low);
        const double share = used > 0 ? usage_between(s, low, last ? INFINITY : high) / used : 0;
        at->weight += 2 * log2(beyond) * share;
        if (used > 0 && share == 0)
            at->untuned = NO_CANDIDATE;
        low = high;
    }
}

/* A timing loop has the cache to itself. That favours a table of results, and plain stores at
 * lengths for which the default streams. */
static candidate_set flattered(const variant_list *list, size_t untuned) {
    candidate_set found = {0};
    for (size_t i = 0; untuned != NO_CANDIDATE && i < list->count; i++) {
        const elt_variant *v = list->variants[i];
        const bool fills_cache = streams(list->variants[untuned]) && !streams(v);
        if ((fills_cache && !v->plugin) || v->def.flags & ELT_VARIANT_LOOKS_UP)
            set_add(&found, i);
    }
    return found;
}

/* Goes on to arrays of `bytes`. The default runs along, so that the gain over it is known. */
static void survey_up_to(search *s, const variant_list *list, candidate_set rivals, size_t bytes) {
    size_t sizes[MAX_LENGTHS];
    const size_t count =
        survey_lengths(backend_most_elements(s->backend, list->key), element_bytes(list), sizes);
    for (size_t i = s->survey.count; i < count && sizes[i] * element_bytes(list) <= bytes; i++) {
        if (survey_is_compute_bound(&s->survey, element_bytes(list)))
            break;
        const candidate_set untuned =
            set_common(only(variant_at(list, &s->untuned, sizes[i])), variants_passed(list));
        length_times *at =
            survey_extend(&s->survey, s->backend, list, sizes[i], rivals, untuned, s->effort);
        at->incumbent = variant_at(list, &s->incumbent, sizes[i]);
        at->untuned = variant_at(list, &s->untuned, sizes[i]);
        at->flattered = flattered(list, at->untuned);
    }
    weigh(s, list);
}

/* A plan must give the same bits at every size, so the algorithm is chosen first: in cache, where
 * algorithms differ most. The last length weighs most, so it is timed afresh. */
static candidate_set choose_algorithm(search *s, const variant_list *list) {
    length_times *last = &s->survey.lengths[s->survey.count - 1];
    candidate_set left = variants_passed(list), chosen = {0};
    const candidate_set leading = variants_same_bits(list, fastest_of(last->ns, left));
    if (set_count(set_without(last->timed, leading)) > 0)
        survey_race(&s->survey, last, s->backend, list, last->timed, 2 * s->effort);
    double least = INFINITY;
    FOR_EACH_IN(v, left) {
        const candidate_set same = variants_same_bits(list, v);
        const double cost = cheapest_draft(&s->survey, same).cost;
        if (cost < least) {
            least = cost;
            chosen = same;
        }
        left = set_without(left, same);
    }
    return chosen;
}

/* Each challenger runs again, on fresh samples, where its claim is strongest. False if no claim is
 * left to test. */
static bool confirm_one(search *s, const variant_list *list, const draft_plan *d,
                        candidate_set allowed, bool *confirmed) {
    FOR_EACH (const draft_band, part, d->bands, d->count) {
        const size_t rival = draft_runner_up(&s->survey, part, allowed);
        if (rival == NO_CANDIDATE)
            continue;
        const size_t i = draft_best_length(&s->survey, part, rival);
        length_times *at = &s->survey.lengths[i];
        if (confirmed[i] || at->incumbent == part->variant)
            continue;
        candidate_set again = only(part->variant);
        set_add(&again, rival);
        set_add(&again, at->incumbent);
        survey_race(&s->survey, at, s->backend, list,
                    set_common(again, set_common(allowed, at->timed)), s->effort);
        confirmed[i] = true;
        return true;
    }
    return false;
}

static draft_plan draft_and_confirm(search *s, const variant_list *list, candidate_set allowed) {
    bool confirmed[MAX_LENGTHS] = {false};
    draft_plan d = cheapest_draft(&s->survey, allowed);
    for (int i = 0; i < MAX_CONFIRMATIONS && confirm_one(s, list, &d, allowed, confirmed); i++)
        d = cheapest_draft(&s->survey, allowed);
    return d;
}

/* Bisects for the size at which `above` overtakes the band before it. */
static size_t find_crossover(const search *s, const variant_list *list, const draft_band *above) {
    const length_times *first = &s->survey.lengths[above->first];
    const double resolution = first->ns[above->variant] < CHEAP_CALL_NS ? 1.1 : 1.5;
    const elt_variant *next = list->variants[above->variant];
    size_t low = first[-1].n, high = first->n;
    if (streams(next) && low < default_length(next) && default_length(next) <= high)
        return default_length(next); /* races would flatter the plain stores */
    if (low < earliest_length(next) && earliest_length(next) <= high)
        low = earliest_length(next);
    for (;;) {
        const size_t middle = (size_t)ceil(sqrt((double)low * (double)high));
        if (middle >= high || (double)high < resolution * (double)low)
            return middle;
        const op_problem problem = {middle, .read_back = true};
        const double ratio =
            duel(s->backend->sample, survey_trial(&s->survey, list, above[-1].variant, &problem),
                 survey_trial(&s->survey, list, above->variant, &problem), s->effort);
        if (fabs(ratio - 1) < CROSSOVER_TIE)
            return middle;
        *(ratio > 1 ? &high : &low) = middle;
    }
}

/* The verifier's arrays are short, and a kernel may take another path on long ones. */
static void check_at_length(const search *s, const variant_list *list, const elt_band *band) {
    /* A slow kernel's survey ends early, but not its last band. */
    const double surveyed = (double)s->survey.lengths[s->survey.count - 1].n;
    const double ns = survey_ns(&s->survey, variant_index(list, band->variant), surveyed);
    const double affordable = surveyed * fmax(LONGEST_CHECK_NS / ns, 1);
    const size_t n = (size_t)fmin(fmin(affordable, (double)band->last),
                                  (double)backend_most_elements(s->backend, list->key));
    if (!s->backend->agrees_with_short_calls(band->variant, n))
        blame_variant(band->variant, "its results for %zu elements differ from those for a few", n);
}

static elt_band band_of(const search *s, const variant_list *list, const draft_band *part,
                        candidate_set allowed) {
    elt_band band = {.last = SIZE_MAX, .variant = list->variants[part->variant], .threads = 1};
    size_t rival = draft_runner_up(&s->survey, part, allowed);
    if (rival == NO_CANDIDATE)
        rival = draft_runner_up(&s->survey, part, variants_passed(list));
    if (rival != NO_CANDIDATE) {
        const double margin = draft_margin(&s->survey, part, rival);
        band.runner_up = list->variants[rival];
        band.margin_permille = (int32_t)lround(1000 * fmin(fmax(margin, 0), 1000));
    }
    return band;
}

/* A table leaves the choice to the library only among our own variants, if all of them passed. */
static bool default_will_do(const search *s, const variant_list *list) {
    for (size_t v = 0; v < list->count; v++)
        if (list->variants[v]->plugin || !list->verdicts[v].passed)
            return false;
    const speedup gain = search_speedup(s, list, &s->untuned);
    return s->backend->kind == ELT_DEVICE_CPU && gain.mean < WORTH_AN_ENTRY &&
           gain.best < WORTH_A_BAND;
}

static double gain_over_libm(const search *s, const variant_list *list) {
    const elt_variant *loop = libm_loop(list->key.op, list->key.dtype);
    if (!loop || s->backend->kind != ELT_DEVICE_CPU || list->key.tier != ELT_TIER_ACCURATE)
        return 0;
    const size_t chosen = variant_at(list, &s->plan, IN_CACHE_LENGTH);
    const op_problem problem = {IN_CACHE_LENGTH, .read_back = true};
    return 1 / duel(s->backend->sample, survey_trial(&s->survey, list, chosen, &problem),
                    variant_trial(loop, &problem), s->effort);
}

void search_run(const variant_list *list, void *job) {
    search *s = job;
    survey_up_to(s, list, variants_passed(list), ALGORITHM_BY_BYTES);
    const candidate_set allowed = choose_algorithm(s, list);
    survey_up_to(s, list, allowed, SIZE_MAX);
    const draft_plan d = draft_and_confirm(s, list, allowed);

    s->plan.source = ELT_FROM_TABLE;
    for (size_t i = 0; i < d.count; i++) {
        s->plan.bands[i] = band_of(s, list, &d.bands[i], allowed);
        if (i > 0)
            s->plan.bands[i - 1].last = find_crossover(s, list, &d.bands[i]) - 1;
    }
    if (default_will_do(s, list))
        s->plan = plan_keeping(&s->untuned);
    for (size_t i = 0; i < band_count(&s->plan); i++)
        check_at_length(s, list, &s->plan.bands[i]);
    s->over_libm = gain_over_libm(s, list);
    search_threads(list, s);
}

double search_plan_ns(const search *s, const variant_list *list, const elt_plan *plan, double n) {
    const size_t v = variant_at(list, plan, (size_t)fmin(n, 0x1p62));
    return v == NO_CANDIDATE ? INFINITY : survey_ns(&s->survey, v, n);
}

double search_usage_ns(const search *s, const variant_list *list, const elt_plan *plan) {
    double ns = 0;
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        const double calls = s->usage->calls[i];
        if (calls > 0 && s->usage->elements[i] > 0)
            ns += calls * search_plan_ns(s, list, plan, s->usage->elements[i] / calls);
    }
    return ns;
}

speedup search_speedup(const search *s, const variant_list *list, const elt_plan *baseline) {
    double sum = 0, weight = 0, best = 0;
    FOR_EACH (const length_times, at, s->survey.lengths, s->survey.count) {
        const double n = (double)at->n;
        const double ratio =
            search_plan_ns(s, list, baseline, n) / search_plan_ns(s, list, &s->plan, n);
        sum += at->weight * log(ratio);
        weight += at->weight;
        best = fmax(best, ratio);
    }
    return (speedup){exp(sum / weight), best};
}
