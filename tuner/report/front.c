#include "tuner/report/front.h"

#include <math.h>
#include <stdlib.h>

#include "measure/candidate_set.h"
#include "measure/stats.h"
#include "support/json.h"
#include "support/list.h"
#include "support/memory.h"

static int fastest_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->ns != b->ns ? (a->ns > b->ns) - (a->ns < b->ns)
                          : (a->ulp > b->ulp) - (a->ulp < b->ulp);
}

static void mark_front(candidates *all) {
    qsort(all->at, all->count, sizeof *all->at, fastest_first);
    const candidate *best = NULL; /* the most accurate of those that are faster */
    FOR_EACH (candidate, c, all->at, all->count) {
        c->is_on_front = !best || c->ulp < best->ulp || fastest_first(c, best) == 0;
        best = c->is_on_front ? c : best;
    }
}

candidates candidates_of(const json_t *cell) {
    const json_t *variants = json_object_get(cell, "variants");
    candidates all = {.at = allocate(MAX_CANDIDATES, sizeof *all.at),
                      .elements = json_number_at(cell, "sweep_elements")};
    for (size_t v = 0; v < json_array_size(variants) && v < MAX_CANDIDATES && all.elements >= 1;
         v++) {
        const json_t *variant = json_array_get(variants, v);
        const candidate c = {.name = json_text_at(variant, "name"),
                             .ulp = json_number_at(variant, "max_ulp"),
                             .ns = json_number_at(variant, "sweep_ns") / all.elements,
                             .passed = json_is_true(json_object_get(variant, "passed")),
                             .is_swept = json_is_true(json_object_get(variant, "swept"))};
        if (!json_object_get(variant, "max_ulp") || c.ulp < 0 || c.ns < 1e-9 || c.ns > 1e9)
            continue;
        all.at[all.count++] = c;
        all.bound = fmax(all.bound, json_number_at(variant, "bound_ulp"));
    }
    mark_front(&all);
    return all;
}

double candidates_median_ns(const candidates *c) {
    double ns[MAX_CANDIDATES];
    size_t count = 0;
    for (size_t i = 0; i < c->count; i++)
        if (c->at[i].is_swept && c->at[i].passed)
            ns[count++] = c->at[i].ns;
    return count > 0 ? stats_quantile(ns, count, 0.5) : 0;
}
