#include "tuner/store/results.h"

#include "cells/arrays.h"
#include "measure/machine/machine.h"
#include "measure/stats.h"
#include "support/memory.h"

json_t *results_new(void) {
    json_t *context = json_pack("{sssi}", "format", RESULTS_FORMAT, "version", RESULTS_VERSION);
    json_object_update_new(context, machine_context_json(this_machine()));
    return json_pack("{sos[]}", "context", context, "benchmarks");
}

char *results_name(const trial *t, const char *path) {
    const char *op = elt_op_info(t->variant->def.op)->name;
    const char *dtype = elt_dtype_info(t->variant->def.dtype)->name;
    return t->threads > 1
               ? format_text("%s/%s/%s/%zu/threads:%d", op, dtype, path, t->n, t->threads)
               : format_text("%s/%s/%s/%zu", op, dtype, path, t->n);
}

/* Only wall time is measured, but readers of the format expect both. */
static json_t *new_row(const char *name, const char *type, size_t iterations, double ns) {
    return json_pack("{sssssIsfsfss}", "name", name, "run_type", type, "iterations",
                     (json_int_t)iterations, "real_time", ns, "cpu_time", ns, "time_unit", "ns");
}

static json_t *add_rates(json_t *row, const trial *t, double ns) {
    const size_t bytes = arrays_element_bytes(t->variant->def.op, t->variant->def.dtype);
    const double items = 1e9 * (double)t->n / ns;
    json_object_set_new(row, "items_per_second", json_real(items));
    json_object_set_new(row, "bytes_per_second", json_real(items * (double)bytes));
    return row;
}

static json_t *add_row(json_t *results, json_t *row, json_t *more) {
    json_object_update_new(row, more);
    json_array_append_new(json_object_get(results, "benchmarks"), row);
    return row;
}

static json_t *add_aggregate(json_t *results, const char *name, const char *kind, size_t count,
                             double ns) {
    return add_row(results, new_row(name, "aggregate", count, ns),
                   json_pack("{ss++sssIssss}", "name", name, "_", kind, "run_name", name,
                             "repetitions", (json_int_t)count, "aggregate_name", kind,
                             "aggregate_unit", "time"));
}

json_t *results_add(json_t *results, const char *name, const trial *t, const double *ns,
                    size_t repetitions) {
    if (repetitions == 1)
        return add_row(results, add_rates(new_row(name, "iteration", t->iterations, *ns), t, *ns),
                       json_object());
    for (size_t i = 0; i < repetitions; i++)
        add_row(results, add_rates(new_row(name, "iteration", t->iterations, ns[i]), t, ns[i]),
                json_pack("{sssIsI}", "run_name", name, "repetitions", (json_int_t)repetitions,
                          "repetition_index", (json_int_t)i));
    const double median = stats_median(ns, repetitions);
    add_aggregate(results, name, "mean", repetitions, stats_mean(ns, repetitions));
    add_rates(add_aggregate(results, name, "median", repetitions, median), t, median);
    return add_aggregate(results, name, "stddev", repetitions, stats_deviation(ns, repetitions));
}
