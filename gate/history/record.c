#include <math.h>
#include <stdlib.h>

#include "gate/history/output.h"
#include "gate/results/machines.h"
#include "support/escape.h"

static json_t *change_json(const series *s, step_files files, double change) {
    return json_pack("{so sI so so so so}", "name", text_or_null(s->name), "machine",
                     (json_int_t)s->machine + 1, "at", text_or_null(files.at), "change_percent",
                     number_or_null(as_percent(change)), "earliest", text_or_null(files.earliest),
                     "latest", text_or_null(files.latest));
}

static json_t *changes_json(const history *h) {
    json_t *changes = json_array();
    for (size_t i = 0; i < h->series_count; i++) {
        const series *s = &h->series[i];
        for (size_t k = 0; k < s->trend.step_count; k++) {
            const step each = s->trend.steps[k];
            json_array_append_new(changes, change_json(s, files_of_step(h, s, each), each.change));
        }
        if (s->trend.drift)
            json_array_append_new(changes, change_json(s, (step_files){0}, s->trend.drift));
    }
    return changes;
}

static json_t *series_json(const history *h, const series *s) {
    const trend *t = &s->trend;
    const double known = t->fit.count ? 1 : NAN;
    return json_pack("{so sI ss sI so so so so so so so so}", "name", text_or_null(s->name),
                     "machine", (json_int_t)s->machine + 1, "result", trend_result_name(t->result),
                     "runs", (json_int_t)s->count, "start_ns",
                     number_or_null(known * exp(t->start)), "end_ns",
                     number_or_null(known * exp(t->end)), "change_percent",
                     number_or_null(known * as_percent(t->end - t->start)), "noise_percent",
                     number_or_null(known * as_percent(t->fit.noise)), "best_ns",
                     number_or_null(known * exp(t->best)), "over_best_percent",
                     number_or_null(known * as_percent(t->end - t->best)), "error",
                     text_or_null(s->is_failing ? s->error : NULL), "error_since",
                     text_or_null(s->is_failing ? h->runs[s->failing_from].path : NULL));
}

void write_history_json(FILE *to, const history *h) {
    json_t *machines = json_array(), *rows = json_array();
    for (size_t i = 0; i < json_array_size(h->machines); i++) {
        char *description = describe_machine(json_array_get(h->machines, i));
        json_array_append_new(machines, text_or_null(description));
        free(description);
    }
    for (size_t i = 0; i < h->series_count; i++)
        json_array_append_new(rows, series_json(h, &h->series[i]));
    put_json(to, json_pack("{ss so so so so}", "verdict", gate_name(history_gate(h)),
                           "threshold_percent", number_or_null(as_percent(h->threshold)),
                           "machines", machines, "changes", changes_json(h), "rows", rows));
}
