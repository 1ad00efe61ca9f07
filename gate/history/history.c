#include "gate/history/history.h"

#include <math.h>

#include "gate/history/date.h"
#include "gate/results/machines.h"
#include "gate/results/result_file.h"
#include "support/json.h"
#include "support/list.h"
#include "support/messages.h"

/* A machine's context gains the fields that its first file lacked, so that it matches fewer. */
static size_t machine_of(history *h, json_t *context, bool same_machine) {
    size_t i = 0;
    while (!same_machine && i < json_array_size(h->machines) &&
           !is_same_machine(json_array_get(h->machines, i), context))
        i++;
    if (i == json_array_size(h->machines))
        json_array_append_new(h->machines, json_object());
    json_object_update_missing(json_array_get(h->machines, i), context);
    return i;
}

/* `places` maps a key to an index of the series. When the number of twins changes, nobody can tell
 * which is which, so their series start anew. */
static series *series_of(history *h, json_t *places, size_t machine, const benchmark_result *r) {
    char *key = format_text("%zu %zu %zu %s", machine, r->twins, r->twin, r->name);
    const json_t *place = json_object_get(places, key);
    const size_t index = place ? (size_t)json_integer_value(place) : h->series_count;
    if (!place) {
        json_object_set_new(places, key, json_integer((json_int_t)index));
        h->series = make_room(h->series, h->series_count, sizeof *h->series);
        h->series[h->series_count++] = (series){.name = result_label(r), .machine = machine};
    }
    free(key);
    return &h->series[index];
}

static void add_times(history *h, json_t *places, size_t run, size_t machine,
                      const result_file *file) {
    for (const benchmark_result *r = file->results; r < file->results + file->count; r++) {
        if (r->ns.count == 0)
            continue;
        series *s = series_of(h, places, machine, r);
        s->times = make_room(s->times, s->count, sizeof *s->times);
        s->times[s->count++] = (timing){run, log(r->ns.mean)};
    }
}

static bool read_run(history *h, json_t *places, const char *path, history_options options) {
    result_file file;
    if (result_file_read(path, options.clock, &file) != ELT_OK) {
        cli_error("%s", elt_last_error());
        return false;
    }
    const size_t run = h->run_count++;
    h->runs[run] = (history_run){path, parse_date(json_text_at(file.context, "date")), run};
    add_times(h, places, run, machine_of(h, file.context, options.same_machine), &file);
    result_file_free(&file);
    if (!options.by_date || !isnan(h->runs[run].date))
        return true;
    cli_error("%s has no \"date\" such as 2025-01-31T12:00:00+00:00 in its \"context\"; name the "
              "files in their order, and not the folder",
              path);
    return false;
}

static int compare_indices(size_t a, size_t b) { return (a > b) - (a < b); }

static int by_date(const void *left, const void *right) {
    const history_run *a = left, *b = right;
    return a->date != b->date ? (a->date < b->date ? -1 : 1) : compare_indices(a->given, b->given);
}

static int by_run(const void *a, const void *b) {
    return compare_indices(((const timing *)a)->run, ((const timing *)b)->run);
}

static void sort_by_date(history *h) {
    qsort(h->runs, h->run_count, sizeof *h->runs, by_date);
    size_t *moved_to = allocate(h->run_count, sizeof *moved_to);
    for (size_t i = 0; i < h->run_count; i++)
        moved_to[h->runs[i].given] = i;
    for (size_t i = 0; i < h->series_count; i++) {
        const series *s = &h->series[i];
        for (timing *t = s->times; t < s->times + s->count; t++)
            t->run = moved_to[t->run];
        qsort(s->times, s->count, sizeof *s->times, by_run);
    }
    free(moved_to);
}

bool history_read(history *h, char *const *paths, size_t count, history_options options) {
    *h = (history){.runs = allocate(count, sizeof *h->runs), .machines = json_array()};
    bool ok = count <= MOST_RUNS;
    if (!ok)
        cli_error("a history takes at most %d files, not %zu", MOST_RUNS, count);
    json_t *places = json_object();
    for (size_t i = 0; ok && i < count; i++)
        ok = read_run(h, places, paths[i], options);
    json_decref(places);
    if (ok && options.by_date)
        sort_by_date(h);
    return ok;
}

/* Among those that end as they began, the ones that changed on the way come first. */
static int worst_first(const void *left, const void *right) {
    const series *a = left, *b = right;
    if (a->trend.result != b->trend.result)
        return a->trend.result < b->trend.result ? -1 : 1;
    if (a->trend.result == TREND_SAME && !a->trend.step_count != !b->trend.step_count)
        return a->trend.step_count ? -1 : 1;
    if (a->trend.change != b->trend.change)
        return a->trend.change > b->trend.change ? -1 : 1;
    const int order = strverscmp(a->name, b->name);
    return order ? order : compare_indices(a->times->run, b->times->run);
}

void history_judge(history *h, double threshold) {
    h->threshold = threshold;
    double *log_ns = allocate(h->run_count, sizeof *log_ns);
    for (size_t i = 0; i < h->series_count; i++) {
        series *s = &h->series[i];
        for (size_t k = 0; k < s->count; k++)
            log_ns[k] = s->times[k].log_ns;
        s->trend = trend_find(log_ns, s->count, threshold, h->series_count);
    }
    free(log_ns);
    if (h->series_count)
        qsort(h->series, h->series_count, sizeof *h->series, worst_first);
}

size_t history_count(const history *h, trend_result result) {
    size_t count = 0;
    for (size_t i = 0; i < h->series_count; i++)
        count += h->series[i].trend.result == result;
    return count;
}

gate history_gate(const history *h) {
    if (history_count(h, TREND_SLOWER))
        return GATE_FAILED;
    return history_count(h, TREND_TOO_SHORT) < h->series_count ? GATE_PASSED : GATE_INCONCLUSIVE;
}

const char *history_path(const history *h, const series *s, size_t index) {
    return h->runs[s->times[index].run].path;
}

void history_free(history *h) {
    for (size_t i = 0; i < h->series_count; i++) {
        series *s = &h->series[i];
        trend_free(&s->trend);
        free(s->name);
        free(s->times);
    }
    free(h->series);
    free(h->runs);
    json_decref(h->machines);
}
