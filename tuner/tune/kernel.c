#include "tuner/tune/kernel.h"

#include "measure/machine/load.h"
#include "measure/shim.h"
#include "measure/stats.h"
#include "runtime/base/settings.h"
#include "support/file.h"
#include "support/memory.h"
#include "tuner/compile/cache.h"
#include "tuner/kernel/entry.h"
#include "tuner/kernel/search.h"
#include "tuner/kernel/workload.h"
#include "tuner/store/table_file.h"

#define OVERTIME 0.08 /* of the budget, by which confirming may overrun it rather than be lost */

enum { MOST_RECALLED = 10 }; /* of the settings that earlier runs left out; the report has all */

typedef struct {
    const tune_request *request;
    kernel_request given;
    kernel_description kernel;
    shape_list shapes;
    char *store;
    testbed testbed;
    journal journal;
    shape_cost costs[MAX_SHAPES];
    shape_outcome outcomes[MAX_SHAPES];
} session;

/* ---- Before ---- */

static bool choose_shapes(session *s) {
    s->shapes = s->kernel.shapes;
    if (!s->given.workload)
        return s->shapes.count > 0 ||
               document_refuse(&s->kernel.document, "shapes",
                               "there are none: list some, or give --workload");
    recording *recorded = recording_read(s->given.workload, NULL);
    const bool fine =
        recorded && workload_shapes(recorded, s->given.workload, &s->kernel, &s->shapes);
    recording_free(recorded);
    return fine;
}

static setting_id incumbent_of(const kernel_description *k, const elt_kernel_entry *entry,
                               const elt_shape *shape) {
    setting_id setting;
    for (size_t i = 0; entry && i < entry->row_count; i++)
        if (elt_same_shape(&entry->rows[i].shape, shape) &&
            description_setting(k, entry->rows[i].variant, &setting))
            return setting;
    return k->default_setting;
}

/* So that no work is done for results that have no place. */
static bool open_files(session *s) {
    const char *output = s->request->output;
    elt_table before;
    if (!file_check_writable(output) ||
        !table_file_open(output, &elt_get_settings()->fingerprint, &before))
        return false;
    const char *device = kernel_device(&s->kernel);
    const elt_kernel_entry *entry = table_find_kernel(&before, s->kernel.code, device);
    for (size_t shape = 0; shape < s->shapes.count; shape++)
        s->outcomes[shape].incumbent = incumbent_of(&s->kernel, entry, &s->shapes.at[shape]);
    elt_table_free(&before);
    return (s->store = kernel_store_open(output)) &&
           journal_open(&s->journal, output, &s->kernel, device, &s->shapes);
}

static void introduce(const session *s) {
    const journal *j = &s->journal;
    SCOPED char *usual = setting_text(&s->kernel.space.knobs, s->kernel.default_setting);
    fprintf(stderr, "%s: %zu settings%s, on %zu shape%s. The default is %s.\n", s->kernel.name,
            s->kernel.space.count, s->request->shard.count > 1 ? " in this shard" : "",
            s->shapes.count, s->shapes.count == 1 ? "" : "s", make_plain(usual));
    if (j->outcomes.count > 1)
        fprintf(stderr,
                "Resuming after %zu settings, of which %zu were left out; --fresh starts anew.\n",
                j->outcomes.count, json_object_size(j->failures));
    const char *setting;
    json_t *reason;
    size_t named = 0;
    json_object_foreach(j->failures, setting, reason) {
        if (named++ < MOST_RECALLED && json_is_string(reason))
            cli_error("%s: %s was left out: %s", s->kernel.name, setting,
                      json_string_value(reason));
    }
}

/* ---- After ---- */

/* Gives the number of shapes that were settled. */
static size_t print_winners(const session *s) {
    double gains[MAX_SHAPES];
    size_t settled = 0;
    for (size_t shape = 0; shape < s->shapes.count; shape++) {
        const shape_outcome *o = &s->outcomes[shape];
        if (!o->is_settled)
            continue;
        if (settled == 0)
            printf("%-20s %12s %8s %-16s %s\n", "shape", "default, us", "gain", "(95% interval)",
                   "variant");
        SCOPED char *setting = setting_text(&s->kernel.space.knobs, o->winner.setting);
        SCOPED char *interval = format_text("(%.2f to %.2f)", o->gain.low, o->gain.high);
        const bool is_default = o->winner.setting == s->kernel.default_setting;
        printf("%-20s %12.3f %7.2fx %-16s %s\n", name_shape(&s->shapes.at[shape]).text,
               o->default_ns * 1e-3, gains[settled++] = o->gain.gain, is_default ? "" : interval,
               is_default ? "the default" : make_plain(setting));
        if (!o->awkward.passed)
            printf("    It serves this shape alone: %s\n", make_plain((char *)o->awkward.failure));
    }
    if (settled > 1)
        printf("Gain over the default: %.2fx (geometric mean).\n",
               stats_geometric_mean(gains, settled));
    return settled;
}

static size_t untried(const session *s) {
    size_t count = s->kernel.space.count;
    for (size_t i = 0; i < s->journal.outcomes.count; i++)
        count -= space_has(&s->kernel.space, s->journal.outcomes.settings[i]);
    return count;
}

static exit_code conclude(const session *s, isolation_end end) {
    const journal *j = &s->journal;
    const size_t settled = print_winners(s);
    if (settled > 0 &&
        !save_kernel_entry(s->request->output, s->store, &s->testbed, j, s->outcomes))
        return EXIT_USAGE;
    printf("Settings tried: %zu. Left out: %zu. Not yet tried: %zu.\n", j->outcomes.count,
           json_object_size(j->failures), untried(s));
    if (settled > 0)
        printf("Tuned %s in %.1f s, and wrote %s\nIts variants are in the kernel store %s\n",
               s->kernel.name, (shim_now() - s->given.start) * 1e-9, s->request->output, s->store);
    if (end == ISOLATION_STOPPED && settled < s->shapes.count)
        printf("%s with %zu of %zu shapes still to confirm. Run it again%s%s to go on.\n",
               isolation_caught_signal() ? "Interrupted" : "The budget ran out",
               s->shapes.count - settled, s->shapes.count,
               s->request->fresh ? " without --fresh" : "",
               isolation_caught_signal() ? "" : ", with a longer --budget,");
    if (end == ISOLATION_FAILED)
        return testbed_give_up(&s->testbed, end);
    return j->faults > 0 ? EXIT_FINDING : settled > 0 ? EXIT_FINE : EXIT_INCONCLUSIVE;
}

/* ---- The whole run ---- */

static exit_code search_and_confirm(session *s) {
    testbed *t = &s->testbed;
    const shard part = s->request->shard;
    if (s->request->fresh && !journal_clear(&s->journal))
        return EXIT_USAGE;
    space_keep_shard(&s->kernel.space, part.index - 1, part.count);
    introduce(s);
    const load_reading load = load_read();
    isolation_end end = search_settings(
        &(kernel_search){t, &s->journal, s->costs, s->given.trials, s->given.start, part.index});
    if (end == ISOLATION_DONE && !journal_read_again(&s->journal))
        return EXIT_USAGE;
    t->limits.deadline += OVERTIME * (t->limits.deadline - s->given.start);
    isolation_renew_child(); /* which no wild setting has run in */
    end = end ? end : confirm_winners(t, &s->journal, s->costs, s->outcomes);
    load_warn_if_busy(load, "tune with --fresh when it is quiet");
    return conclude(s, end);
}

exit_code tune_kernel(const tune_request *request, kernel_request given) {
    SCOPED session *s = allocate(1, sizeof *s);
    s->request = request;
    s->given = given;
    exit_code code =
        description_open(given.description, &s->kernel) && choose_shapes(s) && open_files(s)
            ? testbed_open(&s->testbed, &s->kernel, request->limits)
            : EXIT_USAGE;
    code = code ? code : testbed_try_default(&s->testbed, &s->shapes, s->costs);
    code = code ? code : search_and_confirm(s);
    testbed_close(&s->testbed);
    journal_close(&s->journal);
    description_release(&s->kernel);
    free(s->store);
    return code;
}
