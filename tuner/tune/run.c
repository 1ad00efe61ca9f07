#include "tuner/tune/run.h"

#include <stdio.h>

#include "measure/machine/load.h"
#include "measure/shim.h"
#include "measure/stats.h"
#include "runtime/base/settings.h"
#include "support/file.h"
#include "support/memory.h"
#include "tuner/search/blocking.h"
#include "tuner/store/layers.h"
#include "tuner/store/measurements.h"
#include "tuner/store/table_file.h"
#include "tuner/tune/agenda.h"
#include "tuner/tune/summary.h"

#define SAVE_EVERY_NS 2e9 /* the most work that a kill can lose */
enum { CEILING_ROUNDS = 5 };

typedef struct {
    const tune_request *request;
    isolation_limits limits;
    elt_table before;
    agenda agenda;
    json_t *table, *measurements; /* what has been found and not yet saved */
    size_t finished;              /* items of the agenda */
    bool has_saved;
    double saved_at;
    summary summary;
    size_t faulty; /* variants */
} session;

/* So that a run of --fresh that is cut short can be resumed like any other. */
static void mark_the_rest_stale(session *s) {
    for (size_t i = s->finished; i < s->agenda.count; i++) {
        const elt_table_entry *entry =
            table_find(&s->before, s->request->backend.device, s->agenda.items[i].key);
        if (entry)
            table_add_stale(s->table, &s->before, entry);
    }
}

static bool save_table(session *s) {
    json_t *unsaved = json_object_get(s->table, "entries");
    if (json_array_size(unsaved) == 0)
        return true;
    if (s->request->fresh && !s->has_saved)
        mark_the_rest_stale(s);
    const bool fine = table_file_update(s->request->output, s->table);
    json_array_clear(unsaved);
    s->has_saved = true;
    s->saved_at = shim_now();
    return fine;
}

static void find_incumbent(const session *s, entry_key key, search *job) {
    const backend *b = &s->request->backend;
    elt_default_plan_on(b->kind, key.op, key.dtype, key.tier, &job->untuned);
    const elt_table_entry *entry = s->request->layers ? layers_find(s->request->layers, b, key)
                                                      : table_find(&s->before, b->device, key);
    if (!entry ||
        elt_table_plan_on(b->kind, key.op, key.dtype, key.tier, entry, &job->incumbent) != ELT_OK)
        job->incumbent = job->untuned;
}

typedef struct {
    const session *session;
    search search;
    sweep_times sweep;
} paced_search;

/* The effort is set anew for each attempt, as a kernel that hung has taken some of the time. */
static void pace(void *job) {
    paced_search *p = job;
    const session *s = p->session;
    p->search.effort =
        agenda_effort(&s->agenda, s->finished, (s->limits.deadline - shim_now()) * 1e-9);
}

static void run_search(const variant_list *list, void *job) {
    paced_search *p = job;
    time_sweep(list, p->search.backend, &p->sweep);
    search_run(list, &p->search);
}

static void note_result(session *s, const variant_list *list, const paced_search *done) {
    const search *found = done ? &done->search : NULL;
    const char *device = s->request->backend.device;
    provenance origin = s->agenda.items[s->finished].provenance;
    origin.left_out = (int64_t)variants_left_out(list);
    if (found)
        table_add(s->table, device, list->key, &found->plan, origin);
    measurements_add(s->measurements, device, list, found);
    if (done)
        measurements_add_sweep(s->measurements, list, &done->sweep);
    s->faulty += variants_faulty(list);
    summary_add(&s->summary, list, found, s->finished++, s->agenda.count);
}

/* An entry must not outlive the failure of its variants, with nothing to take its place. */
static void withdraw_entry(session *s, entry_key key) {
    const elt_table_entry *entry = table_find(&s->before, s->request->backend.device, key);
    char text[KEY_TEXT_SIZE];
    if (entry && table_file_remove(s->request->output, entry))
        cli_error("%s: its old entry is removed from the table", key_text(key, text));
}

/* A fresh child spends a sixth of an entry's time on getting its arrays. So our own kernels share
 * one, and only a plugin's, which may spoil it, get their own. NULL ends the sharing. A GPU always
 * keeps its child. */
static void share_child(const session *s, const variant_list *list) {
    bool are_ours = list;
    for (size_t v = 0; are_ours && v < list->count; v++)
        are_ours = !list->variants[v]->plugin;
    if (s->request->backend.kind == ELT_DEVICE_CPU)
        isolation_keep_child(are_ours);
}

/* False if time ran out, or a signal came. */
static bool tune_next(session *s) {
    const tune_request *request = s->request;
    const entry_key key = s->agenda.items[s->finished].key;
    const double start = shim_now();
    SCOPED paced_search *job = allocate(1, sizeof *job);
    job->session = s;
    job->search.backend = &request->backend;
    job->search.usage = request->workload ? recording_usage(request->workload, key) : NULL;
    find_incumbent(s, key, &job->search);

    SCOPED variant_list *list = variants_gather(&request->backend, key);
    share_child(s, list);
    const isolation_end end = variants_examine(list, &request->backend, s->limits,
                                               (variants_task){run_search, pace, job, sizeof *job});
    if (end == ISOLATION_DONE)
        agenda_spent(&s->agenda, s->finished, job->search.effort, (shim_now() - start) * 1e-9);
    if (end != ISOLATION_STOPPED)
        note_result(s, list, end == ISOLATION_DONE ? job : NULL);
    if (end == ISOLATION_FAILED && variants_left_out(list) > 0)
        withdraw_entry(s, key);
    return end != ISOLATION_STOPPED;
}

typedef struct {
    const backend *backend;
    survey survey;
} ceiling;

static void survey_ceiling(void *argument) {
    ceiling *c = argument;
    const size_t bytes =
        arrays_element_bytes(c->backend->copy->def.op, c->backend->copy->def.dtype);
    size_t sizes[MAX_LENGTHS];
    const size_t count = survey_lengths(c->backend->largest_bytes / bytes, bytes, sizes);
    for (size_t i = 0; i < count; i++) {
        double ns[CEILING_ROUNDS];
        trial copy = variant_trial(c->backend->copy, &(op_problem){sizes[i], .read_back = true});
        c->backend->sample(&copy, 1, CEILING_ROUNDS, ns);
        c->survey.lengths[c->survey.count++] =
            (length_times){.n = sizes[i], .ns = {stats_min(ns, CEILING_ROUNDS)}, .timed = only(0)};
    }
}

/* It is for reports alone, so a run goes on without it. */
static void measure_ceiling(session *s) {
    SCOPED ceiling *c = allocate(1, sizeof *c);
    c->backend = &s->request->backend;
    share_child(s, NULL); /* or there would be two sets of arrays */
    if (isolate(survey_ceiling, c, sizeof *c, s->limits, NULL) == ISOLATION_DONE)
        measurements_add_ceiling(s->measurements, c->backend, &c->survey);
}

/* Doubts come last, so that a kernel that keeps hanging takes no time from new entries. */
static bool has_work(session *s) {
    if (s->finished < s->agenda.count)
        return true;
    share_child(s, NULL);
    return agenda_reopen(&s->agenda, s->request, s->limits);
}

/* False if the table could not be saved. */
static bool work_through_agenda(session *s) {
    const load_reading load = load_read();
    s->saved_at = shim_now();
    while (has_work(s) && tune_next(s)) {
        if (shim_now() - s->saved_at > SAVE_EVERY_NS && !save_table(s))
            return false;
        if (s->finished == 1)
            measure_ceiling(s);
        load_warn_if_busy(load, "run 'elemtune tune --fresh' when it is quiet");
    }
    return save_table(s);
}

/* ---- Expressions ---- */

/* Only a run on all cells of the CPU measures them, and of shards the first. */
static bool blocking_is_due(const session *s) {
    const tune_request *r = s->request;
    const elt_blocking known = s->before.blocking;
    return r->backend.kind == ELT_DEVICE_CPU && !r->cells.some_ops && !r->cells.some_dtypes &&
           !r->one_tier && r->shard.index == 1 && s->finished == s->agenda.count &&
           (r->fresh || !known.block_bytes ||
            (!known.threads_from && backend_most_threads(&r->backend) > 1));
}

typedef struct {
    const tune_request *request;
    elt_blocking found;
} blocking_job;

static void run_blocking_job(void *argument) {
    blocking_job *job = argument;
    elt_load_table(job->request->output); /* without it, the defaults serve */
    job->found = search_blocking(backend_most_threads(&job->request->backend));
}

/* False if the table could not be saved. A search that fails is due again on the next run. */
static bool tune_blocking(session *s) {
    blocking_job job = {.request = s->request};
    if (!blocking_is_due(s) ||
        isolate(run_blocking_job, &job, sizeof job, s->limits, NULL) != ISOLATION_DONE)
        return true;
    if (!job.found.threads_from)
        job.found.threads_from = s->before.blocking.threads_from;
    fprintf(stderr, "Expressions run in blocks of %zu bytes.\n", job.found.block_bytes);
    table_set_blocking(s->table, job.found);
    return table_file_update(s->request->output, s->table);
}

/* ---- The whole run ---- */

static exit_code conclude(const session *s, double seconds) {
    const agenda *a = &s->agenda;
    summary_print_gain(&s->summary);
    if (s->summary.tuned > 0)
        printf("Tuned %zu %s in %.1f s, and wrote %s\n", s->summary.tuned,
               s->summary.tuned == 1 ? "entry" : "entries", seconds, s->request->output);
    if (a->up_to_date > 0)
        printf("Already up to date in %s: %zu. Add --fresh to measure them again.\n",
               s->request->output, a->up_to_date);
    summary_print_details(&s->summary);
    if (s->finished < a->count)
        printf("%s with %zu of %zu entries still to do. Run it again%s to go on.\n",
               isolation_caught_signal() ? "Interrupted" : "The budget ran out",
               a->count - s->finished, a->count,
               s->request->fresh && s->has_saved ? " without --fresh" : "");
    if (s->faulty > 0)
        return EXIT_FINDING;
    if (s->summary.tuned < s->finished)
        return EXIT_USAGE;
    return a->count > 0 && s->finished == 0 ? EXIT_INCONCLUSIVE : EXIT_FINE;
}

static exit_code run_session(session *s, const char *raw_path) {
    const double start = shim_now();
    const tune_request *request = s->request;
    s->limits = request->limits;
    s->limits.deadline -= measurements_update_ns(raw_path);
    s->agenda = agenda_make(request, &s->before);
    if (s->agenda.count + s->agenda.up_to_date == 0) {
        if (request->shard.count == 1)
            return cli_error("nothing to tune: no selected cell %s",
                             request->workload ? "is in the workload"
                                               : "has a variant in the tier");
        puts("Nothing falls to this shard.");
        return table_file_update(request->output, s->table) ? EXIT_FINE : EXIT_USAGE;
    }
    const bool is_saved = work_through_agenda(s);
    share_child(s, NULL);
    if (!is_saved || !tune_blocking(s))
        return EXIT_USAGE;
    const bool raw_saved = s->finished == 0 || measurements_update(raw_path, s->measurements);
    const exit_code code = conclude(s, (shim_now() - start) * 1e-9);
    return raw_saved ? code : EXIT_USAGE;
}

exit_code tune(const tune_request *request) {
    session s = {.request = request, .table = table_new(), .measurements = measurements_new()};
    SCOPED char *raw_path = measurements_path(request->output);
    exit_code code = EXIT_USAGE;
    if (file_check_writable(request->output) &&
        table_file_open(request->output, &elt_get_settings()->fingerprint, &s.before) &&
        file_check_writable(raw_path))
        code = run_session(&s, raw_path);
    agenda_free(&s.agenda);
    elt_table_free(&s.before);
    json_decref(s.measurements);
    json_decref(s.table);
    return code;
}
