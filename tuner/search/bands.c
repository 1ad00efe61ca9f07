#include "tuner/search/bands.h"

#include <math.h>
#include <string.h>

#include "measure/race.h"
#include "support/memory.h"

#define TIE 0.01        /* a challenger must be faster than the incumbent by this much */
#define BAND_PRICE 0.10 /* a band must save as much as 10% over one doubling of the size */
#define TOLERABLE 0.04  /* regret beyond this counts twice, as one bad size is what users notice */
#define HARM 10.0       /* how many times over it counts to be slower than the default */
#define FLATTERY 1.25   /* what some variants gain from having the cache to themselves */
enum { HARM_FROM = 512 /* elements; on fewer, the order of variants changes with each length */ };

static double over_untuned(const length_times *at, size_t v) {
    return at->untuned == NO_CANDIDATE ? 0 : at->ns[v] / at->ns[at->untuned];
}

/* The cache flatters least on the longest arrays, so a claim must also hold there. */
static double deployed_ns(const survey *s, const length_times *at, size_t v) {
    if (at->untuned == NO_CANDIDATE || !set_has(at->flattered, v) || isinf(at->ns[at->untuned]))
        return at->ns[v];
    const double as_on_longest = at->ns[at->untuned] * over_untuned(&s->lengths[s->count - 1], v);
    return FLATTERY * fmax(at->ns[v], as_on_longest);
}

static double cost_at(const survey *s, const length_times *at, size_t v, size_t fastest) {
    const double ns = deployed_ns(s, at, v), regret = log(ns / at->ns[fastest]);
    const double bias = v == at->incumbent ? 0 : TIE;
    const bool can_harm = at->untuned != NO_CANDIDATE && at->n >= HARM_FROM;
    const double harm = can_harm ? fmax(log(ns / at->ns[at->untuned]) - TIE, 0) : 0;
    return at->weight * (regret + fmax(regret - TOLERABLE, 0) + bias + HARM * harm);
}

/* The cheapest draft for the first `end` lengths with one more band than those of `shorter`,
 * in which shorter[i] is for the first i. */
static draft_plan extend(const draft_plan *shorter, size_t end, double (*costs)[MAX_CANDIDATES],
                         candidate_set allowed) {
    draft_plan best = {.cost = INFINITY};
    FOR_EACH_IN(v, allowed) {
        double cost = BAND_PRICE;
        for (size_t first = end; first-- > 0;) {
            cost += costs[first][v];
            if (shorter[first].cost + cost < best.cost) {
                best = shorter[first];
                best.cost += cost;
                best.bands[best.count++] = (draft_band){first, end, v};
            }
        }
    }
    return best;
}

draft_plan cheapest_draft(const survey *s, candidate_set allowed) {
    SCOPED double(*costs)[MAX_CANDIDATES] = allocate(s->count, sizeof *costs);
    draft_plan prefixes[MAX_LENGTHS + 1] = {{0}};
    for (size_t i = 0; i < s->count; i++) {
        const length_times *at = &s->lengths[i];
        const size_t fastest = fastest_of(at->ns, at->timed);
        FOR_EACH_IN(v, allowed) { costs[i][v] = cost_at(s, at, v, fastest); }
        prefixes[i + 1].cost = INFINITY;
    }
    for (size_t round = 0; round < MAX_DRAFT_BANDS; round++) {
        for (size_t end = s->count; end > 0; end--) {
            const draft_plan longer = extend(prefixes, end, costs, allowed);
            if (longer.cost < prefixes[end].cost)
                prefixes[end] = longer;
        }
    }
    return prefixes[s->count];
}

/* A variant has no time on lengths far below those that it is meant for. */
static bool has_time(const length_times *at, size_t v) { return isfinite(at->ns[v]); }

static double gain(const length_times *at, size_t winner, size_t rival) {
    return has_time(at, rival) ? at->weight * log(at->ns[rival] / at->ns[winner]) : -INFINITY;
}

double draft_margin(const survey *s, const draft_band *part, size_t rival) {
    double sum = 0, weight = 0;
    for (size_t i = part->first; i < part->end; i++) {
        if (!has_time(&s->lengths[i], rival))
            continue;
        sum += gain(&s->lengths[i], part->variant, rival);
        weight += s->lengths[i].weight;
    }
    return weight > 0 ? expm1(sum / weight) : INFINITY;
}

size_t draft_runner_up(const survey *s, const draft_band *part, candidate_set among) {
    size_t best = NO_CANDIDATE;
    double least = INFINITY;
    FOR_EACH_IN(v, set_without(among, only(part->variant))) {
        const double margin = draft_margin(s, part, v);
        if (margin < least) {
            least = margin;
            best = v;
        }
    }
    return best;
}

size_t draft_best_length(const survey *s, const draft_band *part, size_t rival) {
    size_t best = part->first;
    for (size_t i = part->first; i < part->end; i++)
        if (gain(&s->lengths[i], part->variant, rival) >
            gain(&s->lengths[best], part->variant, rival))
            best = i;
    return best;
}

size_t band_from(const elt_plan *plan, size_t index) {
    return index ? plan->bands[index - 1].last + 1 : 0;
}

size_t band_count(const elt_plan *plan) {
    return (size_t)(elt_band_for(plan, SIZE_MAX) - plan->bands) + 1;
}

elt_plan plan_keeping(const elt_plan *untuned) {
    elt_plan plan = {.source = ELT_FROM_TABLE, .keeps_default = true};
    size_t count = 0;
    for (const elt_band *band = untuned->bands; band < untuned->bands + band_count(untuned);
         band++) {
        count += count == 0 || band->variant != plan.bands[count - 1].variant;
        plan.bands[count - 1] = (elt_band){band->last, band->variant, .threads = 1};
    }
    return plan;
}

void plan_add_threads(elt_plan *plan, size_t from, int32_t threads) {
    size_t index = (size_t)(elt_band_for(plan, from) - plan->bands);
    elt_band *band = &plan->bands[index];
    if (band_from(plan, index) < from) {
        if (band->last > from + from / 4) {
            memmove(band + 1, band, (band_count(plan) - index) * sizeof *band);
            band->last = from - 1;
        }
        index++;
    }
    for (const size_t count = band_count(plan); index < count; index++)
        plan->bands[index].threads = threads;
}
