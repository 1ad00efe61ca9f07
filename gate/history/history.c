#include "gate/history/history.h"

#include <math.h>
#include <sys/stat.h>

#include "gate/history/date.h"
#include "gate/history/folder.h"
#include "gate/results/machines.h"
#include "runtime/base/hash.h"
#include "support/file.h"
#include "support/json.h"
#include "support/list.h"
#include "support/messages.h"

size_t history_machine(const history *h, const json_t *context, bool same_machine) {
    size_t i = 0;
    while (!same_machine && i < json_array_size(h->machines) &&
           !is_same_machine(json_array_get(h->machines, i), context))
        i++;
    return i;
}

/* A machine's context gains the fields that its first file lacked, so that it matches fewer. */
static size_t add_machine(history *h, json_t *context, bool same_machine) {
    const size_t i = history_machine(h, context, same_machine);
    if (i == json_array_size(h->machines))
        json_array_append_new(h->machines, json_object());
    json_object_update_missing(json_array_get(h->machines, i), context);
    return i;
}

/* When the number of twins changes, nobody can tell which is which, so their series start anew. */
static char *key_of(size_t machine, const benchmark_result *r) {
    return format_text("%zu %zu %zu %s", machine, r->twins, r->twin, r->name);
}

const series *history_series(const history *h, size_t machine, const benchmark_result *result) {
    char *key = key_of(machine, result);
    const json_t *place = json_object_get(h->places, key);
    free(key);
    return place ? &h->series[json_integer_value(place)] : NULL;
}

static series *add_series(history *h, size_t machine, const benchmark_result *r) {
    const series *known = history_series(h, machine, r);
    if (known)
        return &h->series[known - h->series];
    char *key = key_of(machine, r);
    json_object_set_new(h->places, key, json_integer((json_int_t)h->series_count));
    free(key);
    h->series = make_room(h->series, h->series_count, sizeof *h->series);
    h->series[h->series_count] = (series){.name = result_label(r), .machine = machine};
    return &h->series[h->series_count++];
}

static void add_result(history *h, size_t run, const benchmark_result *r, bool by_date) {
    series *s = add_series(h, h->runs[run].machine, r);
    s->times = make_room(s->times, s->count, sizeof *s->times);
    s->times[s->count++] = (timing){run, r->failed ? NAN : log(r->ns.mean)};
    if (r->failed && (!s->error || !by_date || h->runs[run].date >= s->error_date)) {
        free(s->error);
        s->error = format_text("%s", r->skipped);
        s->error_date = h->runs[run].date;
    }
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return elt_hash_bytes(hash, text, strlen(text));
}

uint64_t run_identity(const result_file *file, const char *path) {
    const char *date = json_text_at(file->context, "date");
    uint64_t hash = hash_text(0, date);
    struct stat info;
    if (!*date && stat(path, &info) == 0)
        hash = elt_hash_word(elt_hash_word(hash, info.st_dev), info.st_ino);
    FOR_EACH (const benchmark_result, r, file->results, file->count)
        hash = elt_hash_bytes(hash_text(hash, r->name), &r->ns.mean, sizeof r->ns.mean);
    return hash | 1;
}

static bool is_link(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISLNK(info.st_mode);
}

/* A link such as latest.json will soon point elsewhere, so a run goes by its file's own name. */
static bool set_aside_if_copy(history *h, const char *path, uint64_t identity, uint64_t without) {
    size_t run = 0;
    while (run < h->run_count && h->runs[run].identity != identity)
        run++;
    if (run == h->run_count && identity != without)
        return false;
    char *copy = format_text("%s", path);
    if (run < h->run_count && is_link(h->runs[run].path)) {
        char *link = h->runs[run].path;
        h->runs[run].path = copy;
        copy = link;
    }
    h->copies = make_room(h->copies, h->copy_count, sizeof *h->copies);
    h->copies[h->copy_count++] = copy;
    return true;
}

/* Only a regular file can be read a second time. */
static bool is_gate_report(const char *path) {
    char *text SCOPED = file_read(path, NULL);
    json_auto_t *json = text ? json_loads(text, 0, NULL) : NULL;
    return json_object_get(json, "verdict") && json_object_get(json, "threshold_percent") &&
           !json_object_get(json, "benchmarks");
}

static bool read_run(history *h, const char *path, history_options options) {
    result_file file;
    if (result_file_read(path, options.clock, &file) != ELT_OK) {
        if (is_gate_report(path))
            return true;
        cli_error("%s", elt_last_error());
        return false;
    }
    const uint64_t identity = run_identity(&file, path);
    if (set_aside_if_copy(h, path, identity, options.without)) {
        result_file_free(&file);
        return true;
    }
    const size_t run = h->run_count++;
    h->runs[run] =
        (history_run){format_text("%s", path), parse_date(json_text_at(file.context, "date")),
                      identity, add_machine(h, file.context, options.same_machine), run};
    FOR_EACH (const benchmark_result, r, file.results, file.count)
        if (r->ns.count || r->failed)
            add_result(h, run, r, options.by_date);
    result_file_free(&file);
    if (!options.by_date || !isnan(h->runs[run].date))
        return true;
    cli_error("%s has no \"date\" such as 2025-01-31T12:00:00+00:00 in its \"context\", and the "
              "files of a folder go by their dates%s",
              path, options.without ? "" : "; name them in their order instead");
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
        FOR_EACH (timing, t, s->times, s->count)
            t->run = moved_to[t->run];
        qsort(s->times, s->count, sizeof *s->times, by_run);
    }
    free(moved_to);
}

bool history_read(history *h, char *const *paths, size_t count, history_options options) {
    *h = (history){.runs = allocate(count, sizeof *h->runs),
                   .machines = json_array(),
                   .places = json_object()};
    bool ok = count <= MOST_RUNS;
    if (!ok)
        cli_error("a history takes at most %d files, not %zu", MOST_RUNS, count);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_run(h, paths[i], options);
    if (ok && !h->run_count && !options.without) {
        cli_error("%s is a report of elemtune's, and there is no result file", *paths);
        ok = false;
    }
    if (ok && options.by_date)
        sort_by_date(h);
    return ok;
}

bool history_read_folder(history *h, const char *folder, history_options options) {
    *h = (history){0};
    size_t count = 0;
    char **paths = list_result_files(folder, &count);
    options.by_date = true;
    const bool ok = paths && history_read(h, paths, count, options);
    while (paths && count)
        free(paths[--count]);
    free(paths);
    return ok;
}

const char *history_path(const history *h, const series *s, size_t index) {
    return h->runs[s->times[index].run].path;
}

step_files files_of_step(const history *h, const series *s, step each) {
    return (step_files){history_path(h, s, each.at),
                        h->runs[s->times[each.earliest - 1].run + 1].path,
                        history_path(h, s, each.latest)};
}

void history_free(history *h) {
    for (size_t i = 0; i < h->series_count; i++) {
        series *s = &h->series[i];
        trend_free(&s->trend);
        free(s->name);
        free(s->times);
        free(s->error);
    }
    for (size_t i = 0; i < h->run_count; i++)
        free(h->runs[i].path);
    for (size_t i = 0; i < h->copy_count; i++)
        free(h->copies[i]);
    free(h->copies);
    json_decref(h->places);
    free(h->series);
    free(h->runs);
    json_decref(h->machines);
}
