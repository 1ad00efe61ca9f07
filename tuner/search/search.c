#include "tuner/search/search.h"

#include <math.h>

#include "cells/arrays.h"
#include "measure/race.h"
#include "tuner/measure/libm.h"

enum { ALGORITHM_BY_BYTES = 1 << 20, MAX_CONFIRMATIONS = 8 };

#define CROSSOVER_TIE 0.015
#define WORTH_AN_ENTRY 1.01 /* over all sizes; or */
#define WORTH_A_BAND 1.10   /* at one */
#define CHEAP_CALL_NS 200e3
#define LONGEST_CHECK_NS 20e6

static size_t element_bytes(const field *f) {
    return arrays_element_bytes(f->contest.op, f->contest.dtype);
}

static size_t top_size(const search *s, const field *f) {
    return s->rig->largest_bytes / element_bytes(f);
}

static size_t variant_at(const field *f, const elt_plan *plan, size_t n) {
    return field_index(f, elt_band_for(plan, n)->variant);
}

static double fastest_ns(const survey *s, double n) {
    double ns = INFINITY;
    FOR_EACH_IN(v, s->rungs[0].timed) { ns = fmin(ns, survey_ns(s, v, n)); }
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

/* A rung stands for the sizes nearest to it, and the last for all beyond. Each doubling counts
 * alike, but a program's own sizes count for twice as much as all of those. */
static void weigh(search *s, const field *f) {
    const double beyond = 2.0 * (double)top_size(s, f);
    const double used = usage_between(s, 0, INFINITY);
    double low = 1;
    for (size_t r = 0; r < s->survey.count; r++) {
        rung *at = &s->survey.rungs[r];
        const bool last = r + 1 == s->survey.count;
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
static candidate_set flattered(const field *f, size_t untuned) {
    candidate_set found = {0};
    for (size_t i = 0; untuned != NO_CANDIDATE && i < f->count; i++) {
        const elt_variant *v = f->variants[i];
        const bool fills_cache = streams(f->variants[untuned]) && !streams(v);
        if ((fills_cache && !v->plugin) || v->def.flags & ELT_VARIANT_LOOKS_UP)
            set_add(&found, i);
    }
    return found;
}

/* Climbs on to arrays of `bytes`. The default runs along, so that the gain over it is known. */
static void climb(search *s, const field *f, candidate_set rivals, size_t bytes) {
    size_t sizes[MAX_RUNGS];
    const size_t count = ladder_sizes(top_size(s, f), element_bytes(f), sizes);
    for (size_t r = s->survey.count; r < count && sizes[r] * element_bytes(f) <= bytes; r++) {
        if (survey_is_compute_bound(&s->survey, element_bytes(f)))
            break;
        const candidate_set untuned =
            set_common(only(variant_at(f, &s->untuned, sizes[r])), field_passed(f));
        rung *at = survey_climb(&s->survey, s->rig, f, sizes[r], rivals, untuned, s->effort);
        at->incumbent = variant_at(f, &s->incumbent, sizes[r]);
        at->untuned = variant_at(f, &s->untuned, sizes[r]);
        at->flattered = flattered(f, at->untuned);
    }
    weigh(s, f);
}

/* A plan must give the same bits at every size, so the algorithm is chosen first: in cache, where
 * algorithms differ most. The last rung weighs most, so it is timed afresh. */
static candidate_set choose_algorithm(search *s, const field *f) {
    rung *last = &s->survey.rungs[s->survey.count - 1];
    candidate_set left = field_passed(f), chosen = {0};
    if (set_count(set_without(last->timed, field_same_bits(f, fastest_of(last->ns, left)))) > 0)
        survey_race(&s->survey, last, s->rig, f, last->timed, 2 * s->effort);
    double least = INFINITY;
    FOR_EACH_IN(v, left) {
        const candidate_set same = field_same_bits(f, v);
        const double cost = divide(&s->survey, same).cost;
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
static bool confirm_one(search *s, const field *f, const division *d, candidate_set allowed,
                        bool *confirmed) {
    for (const stretch *part = d->stretches; part < d->stretches + d->count; part++) {
        const size_t rival = stretch_runner_up(&s->survey, part, allowed);
        if (rival == NO_CANDIDATE)
            continue;
        const size_t r = stretch_witness(&s->survey, part, rival);
        rung *at = &s->survey.rungs[r];
        if (confirmed[r] || at->incumbent == part->variant)
            continue;
        candidate_set again = only(part->variant);
        set_add(&again, rival);
        set_add(&again, at->incumbent);
        survey_race(&s->survey, at, s->rig, f, set_common(again, set_common(allowed, at->timed)),
                    s->effort);
        confirmed[r] = true;
        return true;
    }
    return false;
}

static division divide_and_confirm(search *s, const field *f, candidate_set allowed) {
    bool confirmed[MAX_RUNGS] = {false};
    division d = divide(&s->survey, allowed);
    for (int i = 0; i < MAX_CONFIRMATIONS && confirm_one(s, f, &d, allowed, confirmed); i++)
        d = divide(&s->survey, allowed);
    return d;
}

/* Bisects for the size at which `above` overtakes the stretch before it. */
static size_t find_crossover(const search *s, const field *f, const stretch *above) {
    const rung *first = &s->survey.rungs[above->first];
    const double resolution = first->ns[above->variant] < CHEAP_CALL_NS ? 1.1 : 1.5;
    const elt_variant *next = f->variants[above->variant];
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
            duel(s->rig->sample, survey_trial(&s->survey, f, above[-1].variant, &problem),
                 survey_trial(&s->survey, f, above->variant, &problem), s->effort);
        if (fabs(ratio - 1) < CROSSOVER_TIE)
            return middle;
        *(ratio > 1 ? &high : &low) = middle;
    }
}

/* The verifier's arrays are short, and a kernel may take another path on long ones. */
static void check_at_length(const search *s, const field *f, const elt_band *band) {
    /* A slow kernel's survey ends early, but not its last band. */
    const double surveyed = (double)s->survey.rungs[s->survey.count - 1].n;
    const double ns = survey_ns(&s->survey, field_index(f, band->variant), surveyed);
    const double affordable = surveyed * fmax(LONGEST_CHECK_NS / ns, 1);
    const size_t n = (size_t)fmin(fmin(affordable, (double)band->last), (double)top_size(s, f));
    if (!s->rig->agrees_with_short_calls(band->variant, n))
        blame_variant(band->variant, "its results for %zu elements differ from those for a few", n);
}

static elt_band band_of(const search *s, const field *f, const stretch *part,
                        candidate_set allowed) {
    elt_band band = {.last = SIZE_MAX, .variant = f->variants[part->variant], .threads = 1};
    size_t rival = stretch_runner_up(&s->survey, part, allowed);
    if (rival == NO_CANDIDATE)
        rival = stretch_runner_up(&s->survey, part, field_passed(f));
    if (rival != NO_CANDIDATE) {
        const double margin = stretch_margin(&s->survey, part, rival);
        band.runner_up = f->variants[rival];
        band.margin_permille = (int32_t)lround(1000 * fmin(fmax(margin, 0), 1000));
    }
    return band;
}

/* A table leaves the choice to the library only among our own variants, if all of them passed. */
static bool default_will_do(const search *s, const field *f) {
    for (size_t v = 0; v < f->count; v++)
        if (f->variants[v]->plugin || !f->verdicts[v].passed)
            return false;
    const speedup gain = search_speedup(s, f, &s->untuned);
    return s->rig->kind == ELT_DEVICE_CPU && gain.mean < WORTH_AN_ENTRY && gain.best < WORTH_A_BAND;
}

static double gain_over_libm(const search *s, const field *f) {
    const elt_variant *loop = libm_loop(f->contest.op, f->contest.dtype);
    if (!loop || s->rig->kind != ELT_DEVICE_CPU || f->contest.tier != ELT_TIER_ACCURATE)
        return 0;
    const size_t chosen = variant_at(f, &s->plan, IN_CACHE_LENGTH);
    const op_problem problem = {IN_CACHE_LENGTH, .read_back = true};
    return 1 / duel(s->rig->sample, survey_trial(&s->survey, f, chosen, &problem),
                    variant_trial(loop, &problem), s->effort);
}

void search_run(const field *f, void *job) {
    search *s = job;
    climb(s, f, field_passed(f), ALGORITHM_BY_BYTES);
    const candidate_set allowed = choose_algorithm(s, f);
    climb(s, f, allowed, SIZE_MAX);
    const division d = divide_and_confirm(s, f, allowed);

    s->plan.source = ELT_FROM_TABLE;
    for (size_t i = 0; i < d.count; i++) {
        s->plan.bands[i] = band_of(s, f, &d.stretches[i], allowed);
        if (i > 0)
            s->plan.bands[i - 1].last = find_crossover(s, f, &d.stretches[i]) - 1;
    }
    if (default_will_do(s, f))
        s->plan = plan_keeping(&s->untuned);
    for (size_t i = 0; i < band_count(&s->plan); i++)
        check_at_length(s, f, &s->plan.bands[i]);
    s->over_libm = gain_over_libm(s, f);
    search_threads(f, s);
}

double search_plan_ns(const search *s, const field *f, const elt_plan *plan, double n) {
    const size_t v = variant_at(f, plan, (size_t)fmin(n, 0x1p62));
    return v == NO_CANDIDATE ? INFINITY : survey_ns(&s->survey, v, n);
}

double search_usage_ns(const search *s, const field *f, const elt_plan *plan) {
    double ns = 0;
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        const double calls = s->usage->calls[i];
        if (calls > 0 && s->usage->elements[i] > 0)
            ns += calls * search_plan_ns(s, f, plan, s->usage->elements[i] / calls);
    }
    return ns;
}

speedup search_speedup(const search *s, const field *f, const elt_plan *baseline) {
    double sum = 0, weight = 0, best = 0;
    for (const rung *at = s->survey.rungs; at < s->survey.rungs + s->survey.count; at++) {
        const double n = (double)at->n;
        const double ratio = search_plan_ns(s, f, baseline, n) / search_plan_ns(s, f, &s->plan, n);
        sum += at->weight * log(ratio);
        weight += at->weight;
        best = fmax(best, ratio);
    }
    return (speedup){exp(sum / weight), best};
}
