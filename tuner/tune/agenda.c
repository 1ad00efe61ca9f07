#include "tuner/tune/agenda.h"

#include <math.h>
#include <stdlib.h>

#include "measure/race.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"

/* An item's work is its bulk times the sum of this and its effort. */
#define FIXED_WORK 0.7
#define GUESSED_WORK 3.0 /* until there is more to go by, this much takes GUESSED_SECONDS */
#define GUESSED_SECONDS 1.0
#define UNBUDGETED_SECONDS 90.0
#define LEAST_EFFORT 0.5 /* below this it is better to finish fewer entries */
#define MOST_EFFORT 8.0
#define CALL_NS 5.0
enum { PROBE_LENGTH = 4096 };

static bool has_fast_variant(const field *f) {
    for (size_t v = 0; v < f->count; v++)
        if (f->variants[v]->def.flags & ELT_VARIANT_FAST)
            return true;
    return false;
}

static bool is_wanted(const tune_request *request, const field *f) {
    const contest s = f->contest;
    if (f->count == 0 || (request->one_tier && s.tier != request->tier))
        return false;
    if (request->workload)
        return recording_usage(request->workload, s) != NULL;
    /* On integers the ops only move bits. Their entries would cost every program's start-up. */
    if (!elt_is_float(elt_dtype_info(s.dtype)) && !request->cells.some_dtypes)
        return false;
    return request->one_tier || s.tier == ELT_TIER_ACCURATE ||
           (s.tier == ELT_TIER_FAST && has_fast_variant(f));
}

static provenance provenance_of(const tune_request *request, const field *f) {
    const usage *u = request->workload ? recording_usage(request->workload, f->contest) : NULL;
    return (provenance){.stamp = field_stamp(f),
                        .threads_tried = rig_most_threads(&request->rig),
                        .workload = u ? stamp_of(u, sizeof *u) : 0};
}

/* An entry that was tuned for a workload, or with more CPUs, is kept by a run that has neither. */
static bool is_up_to_date(const elt_table *table, const rig *r, contest s, provenance now) {
    const elt_table_entry *entry = table_find(table, r->device, s);
    elt_plan plan;
    if (!entry || elt_table_plan_on(r->kind, s.op, s.dtype, s.tier, entry, &plan) != ELT_OK)
        return false;
    const provenance then = table_provenance(table, entry);
    return then.stamp == now.stamp && then.threads_tried >= now.threads_tried &&
           (!now.workload || then.workload == now.workload);
}

/* Typed calls use the accurate tier, f32 is the commonest dtype and complex ones the rarest, and
 * the default is likeliest to be wrong where there is most to choose from. */
static double general_value(const field *f) {
    const elt_dtype_def *dtype = elt_dtype_info(f->contest.dtype);
    const int popularity = f->contest.dtype == ELT_F32 ? 8 : dtype->kind == ELT_KIND_REAL ? 2 : 1;
    const double choice = popularity * (double)(f->count - 1);
    return f->contest.tier == ELT_TIER_ACCURATE ? choice : -1 / (1 + choice);
}

typedef struct {
    const rig *rig;
    trial trial;
    double ns;
} probe;

static void run_probe(void *argument) {
    probe *p = argument;
    race(p->rig->sample, &p->trial, only(0), 1, &p->ns);
}

/* Roughly the time that the program spends there. A default that crashes is most urgent of all. */
static double workload_value(const tune_request *request, contest s) {
    elt_plan plan;
    request->rig.default_plan(s.op, s.dtype, s.tier, &plan);
    const trial t =
        variant_trial(elt_band_for(&plan, PROBE_LENGTH)->variant, &(op_problem){.n = PROBE_LENGTH});
    probe p = {&request->rig, t, 1e3 * PROBE_LENGTH};
    isolate(run_probe, &p, sizeof p, request->limits, NULL);

    const usage *u = recording_usage(request->workload, s);
    double ns = 0;
    for (size_t i = 0; i < SIZE_CLASSES; i++)
        ns += u->calls[i] * CALL_NS + u->elements[i] * p.ns / PROBE_LENGTH;
    return ns;
}

static int most_valuable_first(const void *left, const void *right) {
    const agenda_item *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? 1 : -1;
    return (a->position > b->position) - (a->position < b->position);
}

static void add_item(agenda *a, const tune_request *request, const field *f) {
    const double value = request->workload ? workload_value(request, f->contest) : general_value(f);
    const double bulk = 0.5 + (double)f->count / 12;
    a->items[a->count] =
        (agenda_item){f->contest, value, bulk, provenance_of(request, f), a->count};
    a->count++;
}

static void consider(agenda *a, const tune_request *request, const elt_table *table,
                     const field *f) {
    if (request->fresh ||
        !is_up_to_date(table, &request->rig, f->contest, provenance_of(request, f))) {
        add_item(a, request, f);
        return;
    }
    a->up_to_date++;
    const elt_table_entry *entry = table_find(table, request->rig.device, f->contest);
    const size_t left_out = (size_t)table_provenance(table, entry).left_out;
    if (left_out > 0)
        a->doubts[a->doubt_count++] = (doubt){f->contest, left_out};
}

/* Shards are dealt before the table is looked at, so they agree whatever each has seen. */
agenda agenda_make(const tune_request *request, const elt_table *table) {
    size_t cell_count, dealt = 0;
    const cell *cells = selected_cells(&request->cells, &cell_count);
    agenda a = {.items = allocate(cell_count * ELT_TIER_COUNT, sizeof *a.items),
                .doubts = allocate(cell_count * ELT_TIER_COUNT, sizeof *a.doubts),
                .by_value = request->workload != NULL};
    for (int tier = 0; tier < ELT_TIER_COUNT; tier++) {
        for (size_t i = 0; i < cell_count; i++) {
            field *f =
                field_gather(&request->rig, (contest){cells[i].op, cells[i].dtype, (elt_tier)tier});
            if (is_wanted(request, f) && dealt++ % request->shard.count + 1 == request->shard.index)
                consider(&a, request, table, f);
            free(f);
        }
    }
    qsort(a.items, a.count, sizeof *a.items, most_valuable_first);
    return a;
}

void agenda_free(agenda *a) {
    free(a->items);
    free(a->doubts);
}

static void measure_nothing(const field *f, void *job) { (void)f, (void)job; }

bool agenda_reopen(agenda *a, const tune_request *request, isolation_limits limits) {
    const size_t count_before = a->count;
    while (a->doubt_count > 0 && a->count == count_before) {
        const doubt *d = &a->doubts[--a->doubt_count];
        field *f = field_gather(&request->rig, d->contest);
        if (field_examine(f, &request->rig, limits, (field_task){measure_nothing, NULL, a, 0}) ==
                ISOLATION_DONE &&
            field_left_out(f) != d->left_out) {
            add_item(a, request, f);
            a->up_to_date--;
        }
        free(f);
    }
    return a->count > count_before;
}

void agenda_spent(agenda *a, size_t index, double effort, double seconds) {
    a->work_done += a->items[index].bulk * (FIXED_WORK + effort);
    a->seconds_spent += seconds;
}

double agenda_effort(const agenda *a, size_t index, double seconds_left) {
    const agenda_item *item = &a->items[index];
    const bool has_budget = isfinite(seconds_left);
    double shares = 0;
    for (const agenda_item *later = item; later < a->items + a->count; later++)
        shares += a->by_value ? later->value / item->value : later->bulk / item->bulk;
    /* One share is held back, as an entry that runs out of time is lost whole. */
    const double seconds =
        (has_budget ? seconds_left : UNBUDGETED_SECONDS - a->seconds_spent) / (shares + 1);
    const double pace = (a->seconds_spent + GUESSED_SECONDS) / (a->work_done + GUESSED_WORK);
    const double effort = seconds / (pace * item->bulk) - FIXED_WORK;
    return fmin(fmax(effort, LEAST_EFFORT), has_budget ? MOST_EFFORT : a->by_value ? 2 : 1);
}
