#include "measure/results.h"

#include "measure/machine/machine.h"
#include "measure/stats.h"

json_t *results_new(void) {
    json_t *context = json_pack("{sssi}", "format", RESULTS_FORMAT, "version", RESULTS_VERSION);
    json_object_update_new(context, machine_context_json(this_machine()));
    return json_pack("{sos[]}", "context", context, "benchmarks");
}

/* Only wall time is measured, but readers of the format expect both. */
static json_t *new_row(const char *name, const char *type, size_t iterations, double ns) {
    return json_pack("{sssssIsfsfss}", "name", name, "run_type", type, "iterations",
                     (json_int_t)iterations, "real_time", ns, "cpu_time", ns, "time_unit", "ns");
}

static json_t *add_rates(json_t *row, throughput each, double ns) {
    json_object_set_new(row, "items_per_second", json_real(1e9 * (double)each.items / ns));
    json_object_set_new(row, "bytes_per_second", json_real(1e9 * (double)each.bytes / ns));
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

json_t *results_add(json_t *results, const char *name, size_t iterations, throughput each,
                    const double *ns, size_t repetitions) {
    if (repetitions == 1)
        return add_row(results, add_rates(new_row(name, "iteration", iterations, *ns), each, *ns),
                       json_object());
    for (size_t i = 0; i < repetitions; i++)
        add_row(results, add_rates(new_row(name, "iteration", iterations, ns[i]), each, ns[i]),
                json_pack("{sssIsI}", "run_name", name, "repetitions", (json_int_t)repetitions,
                          "repetition_index", (json_int_t)i));
    const double median = stats_median(ns, repetitions);
    add_aggregate(results, name, "mean", repetitions, stats_mean(ns, repetitions));
    add_rates(add_aggregate(results, name, "median", repetitions, median), each, median);
    return add_aggregate(results, name, "stddev", repetitions, stats_deviation(ns, repetitions));
}
