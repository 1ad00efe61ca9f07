/* The loop over a run: groups of one shape, a step apart, that each add to a total of their own.
 * The shape is looked at once, and the groups do not wait for each other. */
#pragma once

#include "reduce/groups.h"

typedef struct {
    group first;
    size_t row; /* the first group's, or the first of its rows */
    size_t count, line_step, place_step;
    vtotal *totals;
    size_t total_step;
    bool begins; /* the totals, which are then not read */
} run;

/* Adds so many `groups` at a time, and returns the rest of the run. */
LANE_FN run add_together(int groups, const totalling *how, const elt_panel *p, run r) {
    for (; r.count >= (size_t)groups; r.count -= groups) {
        group g[MOST_GROUPS];
        vfacts f[MOST_GROUPS];
        vreal x[MOST_GROUPS][GROUP];
        IN_EACH_GROUP {
            g[k] = r.first;
            f[k] = load_facts(p->facts, r.row, how->is_across);
            r.first = moved(how, p, r.first, r.line_step, r.place_step);
            r.row += how->is_across ? r.place_step : r.line_step;
        }
        make_terms(how, p, groups, g, f, x);
        IN_EACH_GROUP {
            const vtotal earlier = r.begins ? no_total() : *r.totals;
            put_total(how->kind, r.totals, with_group(how, earlier, p, g[k], x[k]));
            r.totals += r.total_step;
        }
    }
    return r;
}

LANE_FN void add_run_of(int vectors, const totalling *how, const elt_panel *p, run r) {
    const int groups = groups_together(how, vectors);
    r.first.vectors = vectors;
    add_together(1, how, p, groups > 1 ? add_together(groups, how, p, r) : r);
}

/* Each number of vectors gets loops of its own. */
LANE_FN void add_run(const totalling *how, const elt_panel *p, run r) {
    if (r.first.vectors == 1)
        add_run_of(1, how, p, r);
    else if (r.first.vectors == 2)
        add_run_of(2, how, p, r);
    else if (r.first.vectors == 3)
        add_run_of(3, how, p, r);
    else
        add_run_of(GROUP, how, p, r);
}
