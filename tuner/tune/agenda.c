#include "tuner/tune/agenda.h"

#include <math.h>
#include <stdlib.h>

#include "measure/race.h"
#include "runtime/registry/rules.h"
#include "support/memory.h"
#include "tuner/search/bands.h"

/* An item's work is its bulk times the sum of this and its effort. */
#define FIXED_WORK 0.7
#define GUESSED_WORK 3.0 /* until there is more to go by, this much takes GUESSED_SECONDS */
#define GUESSED_SECONDS 1.0
#define UNBUDGETED_SECONDS 90.0
#define LEAST_EFFORT 0.5 /* below this it is better to finish fewer entries */
#define MOST_EFFORT 8.0
#define CALL_NS 5.0
enum { PROBE_LENGTH = 4096 };

static bool has_fast_variant(const variant_list *list) {
    for (size_t v = 0; v < list->count; v++)
        if (list->variants[v]->def.flags & ELT_VARIANT_FAST)
            return true;
    return false;
}

static bool is_wanted(const tune_request *request, const variant_list *list) {
    const entry_key key = list->key;
    if (list->count == 0 || (request->one_tier && key.tier != request->tier))
        return false;
    if (request->workload)
        return recording_usage(request->workload, key) != NULL;
    /* On integers the ops only move bits. Their entries would cost every program's start-up. */
    if (!elt_is_float(elt_dtype_info(key.dtype)) && !request->cells.some_dtypes)
        return false;
    return request->one_tier || key.tier == ELT_TIER_ACCURATE ||
           (key.tier == ELT_TIER_FAST && has_fast_variant(list));
}

static provenance provenance_of(const tune_request *request, const variant_list *list) {
    const usage *u = request->workload ? recording_usage(request->workload, list->key) : NULL;
    return (provenance){.stamp = variants_stamp(list),
                        .threads_tried = backend_most_threads(&request->backend),
                        .workload = u ? stamp_of(u, sizeof *u) : 0};
}

/* An entry that was tuned for a workload, or with more CPUs, is kept by a run that has neither. */
static bool is_up_to_date(const elt_table *table, const backend *b, entry_key key, provenance now) {
    const elt_table_entry *entry = table_find(table, b->device, key);
    elt_plan plan;
    if (!entry || elt_table_plan_on(b->kind, key.op, key.dtype, key.tier, entry, &plan) != ELT_OK)
        return false;
    const provenance then = table_provenance(table, entry);
    return then.stamp == now.stamp && then.threads_tried >= now.threads_tried &&
           (!now.workload || then.workload == now.workload);
}

/* Typed calls use the accurate tier, f32 is the commonest dtype and complex ones the rarest, and
 * the default is likeliest to be wrong where there is most to choose from. */
static double general_value(const variant_list *list) {
    const elt_dtype_def *dtype = elt_dtype_info(list->key.dtype);
    const int popularity = list->key.dtype == ELT_F32 ? 8 : dtype->kind == ELT_KIND_REAL ? 2 : 1;
    const double choice = popularity * (double)(list->count - 1);
    return list->key.tier == ELT_TIER_ACCURATE ? choice : -1 / (1 + choice);
}

typedef struct {
    const backend *backend;
    trial trial;
    double ns;
} probe;

static void run_probe(void *argument) {
    probe *p = argument;
    race(p->backend->sample, &p->trial, only(0), 1, &p->ns);
}

/* Roughly the time that the program spends there. A default that crashes is most urgent of all. */
static double workload_value(const tune_request *request, entry_key key) {
    elt_plan plan;
    elt_default_plan_on(request->backend.kind, key.op, key.dtype, key.tier, &plan);
    const trial t =
        variant_trial(elt_band_for(&plan, PROBE_LENGTH)->variant, &(op_problem){.n = PROBE_LENGTH});
    probe p = {&request->backend, t, 1e3 * PROBE_LENGTH};
    isolate(run_probe, &p, sizeof p, request->limits, NULL);

    const usage *u = recording_usage(request->workload, key);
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

static void add_item(agenda *a, const tune_request *request, const variant_list *list) {
    const double value =
        request->workload ? workload_value(request, list->key) : general_value(list);
    const double bulk = 0.5 + (double)list->count / 12;
    a->items[a->count] =
        (agenda_item){list->key, value, bulk, provenance_of(request, list), a->count};
    a->count++;
}

static void consider(agenda *a, const tune_request *request, const elt_table *table,
                     const variant_list *list) {
    if (request->fresh ||
        !is_up_to_date(table, &request->backend, list->key, provenance_of(request, list))) {
        add_item(a, request, list);
        return;
    }
    a->up_to_date++;
    const elt_table_entry *entry = table_find(table, request->backend.device, list->key);
    const size_t left_out = (size_t)table_provenance(table, entry).left_out;
    doubt d = {list->key, .left_out = left_out};
    elt_plan_from_entry(request->backend.kind, d.key.op, d.key.dtype, d.key.tier, entry, &d.plan);
    if (left_out > 0)
        a->doubts[a->doubt_count++] = d;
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
            variant_list *list = variants_gather(
                &request->backend, (entry_key){cells[i].op, cells[i].dtype, (elt_tier)tier});
            if (is_wanted(request, list) &&
                dealt++ % request->shard.count + 1 == request->shard.index)
                consider(&a, request, table, list);
            free(list);
        }
    }
    qsort(a.items, a.count, sizeof *a.items, most_valuable_first);
    return a;
}

void agenda_free(agenda *a) {
    free(a->items);
    free(a->doubts);
}

static bool still_holds(const doubt *d, const variant_list *checked) {
    for (size_t i = 0; i < band_count(&d->plan); i++)
        if (!set_has(variants_passed(checked), variant_index(checked, d->plan.bands[i].variant)))
            return false;
    return variants_left_out(checked) == d->left_out;
}

bool agenda_reopen(agenda *a, const tune_request *request, isolation_limits limits) {
    const size_t count_before = a->count;
    while (a->doubt_count > 0 && a->count == count_before) {
        const doubt *d = &a->doubts[--a->doubt_count];
        variant_list *list = variants_gather(&request->backend, d->key);
        if (variants_examine(list, &request->backend, limits, (variants_task){.job = a}) !=
                ISOLATION_STOPPED &&
            !still_holds(d, list)) {
            add_item(a, request, list);
            a->up_to_date--;
        }
        free(list);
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
