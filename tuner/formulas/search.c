#include "tuner/formulas/search.h"

#include <math.h>

#include "measure/race.h"
#include "support/list.h"
#include "support/memory.h"
#include "tuner/formulas/arrays.h"

#define SAMPLE_NS 50e3
#define TIE 1.02 /* the interpreter must be faster by more than this, to keep a length */
#define WORKLOAD_WEIGHT 20.0 /* of all recorded lengths together, where each other has 1 */
enum {
    INTERPRETER = 0,
    SHORTEST_CLASS = 4,
    CACHED_BYTES = 512 << 10, /* on arrays this small, the use of memory makes no difference */
    WARM_BYTES = 32 << 20,    /* of larger ones, a call leaves nothing in the cache for the next */
    FINALISTS = 5,
    PROBE_LENGTH = 4096
};

/* ---- Timing ---- */

typedef struct {
    const formula_arrays *arrays;
    size_t n;
} problem;

/* A program goes on to read its results, and must then wait for any that were streamed. */
static void run(const trial *t, size_t calls) {
    const problem *p = t->problem;
    const elt_expr *e = p->arrays->expr;
    while (calls-- > 0) {
        require_ok(formula_arrays_run(p->arrays, t->candidate, 0, p->n));
        for (int k = 0; k < e->outputs && p->n * e->traffic > CACHED_BYTES; k++)
            read_every_line(p->arrays->data[k], p->n * operand_bytes(e, k));
    }
}

static void warm_up(const trial *t) {
    const problem *p = t->problem;
    if (p->n * p->arrays->expr->traffic <= WARM_BYTES)
        run(t, t->iterations / 4 + 1);
}

static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    sample_trials(&(runner){SAMPLE_NS, run, .warm_up = warm_up}, trials, count, rounds, ns);
}

static trial trial_of(const elt_formula_variant *v, const problem *p) {
    const bool is_long = p->n * p->arrays->expr->traffic > 4 * CACHED_BYTES;
    return (trial){v, p, .threads = 1, .iterations = is_long};
}

double interpreted_ns(const elt_expr *e, const usage *u) {
    formula_arrays arrays = formula_arrays_make(e, PROBE_LENGTH);
    const elt_formula_variant interpreter = {0};
    const problem one = {&arrays, 1}, many = {&arrays, PROBE_LENGTH};
    double ns[2], total = 0;
    sample((trial[]){trial_of(&interpreter, &one), trial_of(&interpreter, &many)}, 2, 1, ns);
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        total += u->calls[i] * ns[0] + u->elements[i] * ns[1] / PROBE_LENGTH;
    formula_arrays_free(&arrays);
    return total;
}

/* ---- Lengths ---- */

/* One for a class of size: the mean of those that were recorded, or else its least. They are
 * closest where arrays outgrow the caches. */
static void choose_lengths(const formula_search *s, survey *v) {
    const size_t traffic = s->loops->expr->traffic;
    const usage *u = s->usage;
    double all = 0;
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        all += u->elements[i];
    for (int i = 0; v->count == 0 || (traffic << i) <= s->largest_bytes; i++) {
        const double least = ldexp(1, i), mean = u->calls[i] ? u->elements[i] / u->calls[i] : 0;
        if (mean > 0 || (i >= SHORTEST_CLASS && (i % 2 == 0 || traffic << i > CACHED_BYTES)))
            v->lengths[v->count++] =
                (length_times){(size_t)fmin(fmax(mean, least), 2 * least - 1),
                               .weight = 1 + (all > 0 ? WORKLOAD_WEIGHT * u->elements[i] / all : 0),
                               .incumbent = NO_CANDIDATE, .untuned = INTERPRETER};
    }
}

/* ---- The race ---- */

static candidate_set plain_ways(const formula_loops *l) {
    candidate_set plain = {0};
    for (size_t i = 0; i < l->way_count; i++)
        if (l->ways[i].memory == PLAIN)
            set_add(&plain, i);
    return plain;
}

/* The loops that were fastest in the cache, with every use of memory. */
static candidate_set finalists(const length_times *cached) {
    candidate_set left = set_without(cached->timed, only(INTERPRETER)), chosen = only(INTERPRETER);
    for (size_t i = 0; i < FINALISTS && set_count(left) > 0; i++) {
        const size_t best = fastest_of(cached->ns, left);
        left = set_without(left, only(best));
        for (memory_use use = PLAIN; use < MEMORY_USES; use++)
            set_add(&chosen, best + use);
    }
    return chosen;
}

static void race_lengths(const formula_search *s, const elt_formula_variant *variants,
                         const formula_arrays *arrays, survey *v) {
    const length_times *cached = NULL;
    FOR_EACH (length_times, at, v->lengths, v->count) {
        const problem p = {arrays, at->n};
        cached = !cached || at->n * arrays->expr->traffic <= CACHED_BYTES ? at : cached;
        at->timed = at == cached ? plain_ways(s->loops) : finalists(cached);
        trial trials[MOST_WAYS];
        for (size_t i = 0; i < s->loops->way_count; i++) {
            trials[i] = trial_of(&variants[i], &p);
            at->ns[i] = INFINITY;
        }
        race(sample, trials, at->timed, s->effort, at->ns);
    }
}

/* ---- The bands ---- */

static void add_band(formula_search *s, const length_times *at, size_t winner, size_t *previous) {
    if (winner == *previous)
        return;
    way *band = &s->bands[s->band_count];
    *band = s->loops->ways[*previous = winner];
    band->from = s->band_count++ ? (size_t)sqrt((double)at[-1].n * (double)at->n) + 1 : 0;
}

/* A class that is too long to be measured goes at the pace of the longest length. */
static double runs_at(const formula_search *s, const survey *v, size_t index) {
    const size_t n = v->lengths[index].n, first = (size_t)ilogb((double)n);
    double elements = 0;
    for (size_t i = first; i < (index + 1 < v->count ? first + 1 : SIZE_CLASSES); i++)
        elements += s->usage->elements[i];
    return elements / (double)n;
}

/* Among so many times some winners are only lucky, so each meets the interpreter once more. That
 * gets the lengths at which it is clearly the faster in both races. */
static void confirm(formula_search *s, const elt_formula_variant *variants,
                    const formula_arrays *arrays, const survey *v) {
    const draft_plan draft =
        cheapest_draft(v, set_without(set_first(s->loops->way_count), only(INTERPRETER)));
    size_t previous = NO_CANDIDATE;
    FOR_EACH (const draft_band, band, draft.bands, draft.count)
        for (size_t i = band->first; i < band->end; i++) {
            const problem p = {arrays, v->lengths[i].n};
            trial pair[] = {trial_of(&variants[INTERPRETER], &p),
                            trial_of(&variants[band->variant], &p)};
            double ns[2];
            const double *before = v->lengths[i].ns;
            race(sample, pair, set_first(2), s->effort, ns);
            const bool holds =
                ns[1] < TIE * ns[0] || before[band->variant] < TIE * before[INTERPRETER];
            add_band(s, &v->lengths[i], holds ? band->variant : INTERPRETER, &previous);
            s->gain *= pow(ns[0] / ns[holds], 1 / (double)v->count);
            s->interpreted_ns += runs_at(s, v, i) * ns[0];
            s->tuned_ns += runs_at(s, v, i) * ns[holds];
        }
}

void search_formula(formula_search *s, const elt_formula_variant *variants) {
    SCOPED survey *v = allocate(1, sizeof *v);
    choose_lengths(s, v);
    formula_arrays arrays = formula_arrays_make(s->loops->expr, v->lengths[v->count - 1].n);
    race_lengths(s, variants, &arrays, v);
    s->gain = 1;
    confirm(s, variants, &arrays, v);
    formula_arrays_free(&arrays);
}
