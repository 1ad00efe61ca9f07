/* The gate on two revisions of a kernel. A table holds for one revision only, so it would be unfair
 * to compare what serves. Each of the base's shapes has a row for the two defaults, and another for
 * the setting that the table has for the base, which both sides then compile. */
#include "cli/kernel/compare.h"

#include <fnmatch.h>

#include "cli/kernel/subject.h"
#include "measure/shim.h"
#include "measure/stats.h"
#include "measure/trial.h"
#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/random.h"
#include "tuner/backends/device.h"
#include "tuner/testbed/problem.h"

#define SAMPLE_NS 50e3
enum { SAMPLES = 7 }; /* of each side, in one process */

typedef struct {
    char *name;
    elt_shape shape;
    entrant sides[2];
} kernel_row;

typedef struct {
    subject *sides[2];
    bool shares_harness; /* then both sides run on the same arrays, and must agree */
    kernel_row rows[2 * MAX_SHAPES];
    size_t count;
} revisions;

bool is_kernel_description(const char *path) { return fnmatch("*.kernel", path, 0) == 0; }

/* ---- In a fresh process ---- */

typedef struct {
    const revisions *revisions;
    size_t count;
    observation seen[2 * MAX_SHAPES];
} visit;

static double run_timed(const trial *t, size_t calls) {
    return problem_time((problem *)t->problem, *(const callee *)t->candidate, calls);
}

static problem *problem_of(const subject *s, const elt_shape *shape) {
    const harness *h = load_built(s->testbed.builder.harness_key, HARNESS_SYMBOL, s);
    return problem_create(h, s, shape, PLACED_BY_MALLOC, s->kernel.device == ELT_DEVICE_CUDA);
}

/* Each side runs a copy of its file, as where a file lies in memory changes its speed. */
static void observe_row(const revisions *e, observation *seen) {
    const kernel_row *row = &e->rows[seen->row];
    problem *of_base = problem_of(e->sides[BASE], &row->shape);
    problem *of_head = e->shares_harness ? of_base : problem_of(e->sides[HEAD], &row->shape);
    callee callees[SIDE_COUNT];
    trial trials[SIDE_COUNT];
    size_t order[SIDE_COUNT] = {BASE, HEAD, CONTROL};
    random_shuffle(&(random_source){(uint64_t)shim_now()}, order, SIDE_COUNT);
    FOR_EACH (const size_t, side, order, SIDE_COUNT) {
        callees[*side] = (callee){load_copy(row->sides[*side == HEAD].key, row), row};
        trials[*side] = (trial){&callees[*side], *side == HEAD ? of_head : of_base, .threads = 1};
    }
    double ns[SIDE_COUNT][SAMPLES];
    sample_trials(&(runner){SAMPLE_NS, .run_timed = run_timed}, trials, SIDE_COUNT, SAMPLES,
                  (double *)ns);
    problem_destroy(of_base);
    problem_destroy(e->shares_harness ? NULL : of_head);
    seen->base_ns = stats_median(ns[BASE], SAMPLES);
    seen->head = log(stats_ratio_quantile(ns[HEAD], ns[BASE], SAMPLES, 0.5));
    seen->control = log(stats_ratio_quantile(ns[CONTROL], ns[BASE], SAMPLES, 0.5));
}

static void observe_rows(void *job) {
    visit *v = job;
    start_running_kernels();
    for (size_t i = 0; i < v->count; i++)
        observe_row(v->revisions, &v->seen[i]);
}

static bool observe(void *state, observation *seen, size_t count) {
    const revisions *e = state;
    visit v = {.revisions = e, count};
    memcpy(v.seen, seen, count * sizeof *seen);
    isolation_failure failure;
    const isolation_limits limits = {INFINITY, e->sides[BASE]->testbed.limits.patience +
                                                   e->sides[HEAD]->testbed.limits.patience};
    const bool done = isolate(observe_rows, &v, sizeof v, limits, &failure) == ISOLATION_DONE;
    if (!done)
        cli_error("a measuring process failed: %s", failure.reason);
    memcpy(seen, v.seen, count * sizeof *seen);
    return done;
}

/* ---- The rows ---- */

static bool have_same_contents(text_list a, text_list b) {
    SCOPED char *x = file_read(*a.at, NULL), *y = file_read(*b.at, NULL);
    return x && y && strcmp(x, y) == 0;
}

/* NULL if it passes, or else why not. */
static const char *check_side(subject *judge, const subject *own, const elt_shape *shape,
                              entrant *e) {
    isolation_renew_child(); /* which keeps one harness */
    isolation_end end = build_entrants(&own->testbed.builder, e, 1, INFINITY);
    end = end ? end : testbed_check_thoroughly(&judge->testbed, shape, e, 1);
    return end ? judge->testbed.failure : e->verdict.passed ? NULL : e->verdict.failure;
}

/* `setting` is NULL for each side's default. */
static void add_row(revisions *e, const elt_shape *shape, const char *setting, comparison *c) {
    subject *base = e->sides[BASE], *head = e->sides[HEAD];
    setting_id settings[] = {base->kernel.default_setting, head->kernel.default_setting};
    kernel_row *row = &e->rows[e->count];
    char *name = format_text("%s/%s/%s", base->kernel.name, name_shape(shape).text,
                             setting ? setting : "default");
    if (setting && !(description_setting(&base->kernel, setting, &settings[BASE]) &&
                     description_setting(&head->kernel, setting, &settings[HEAD]) &&
                     space_has(&head->kernel.space, settings[HEAD]))) {
        comparison_add(c, OUTCOME_REMOVED, name, NULL);
        return;
    }
    *row = (kernel_row){name, *shape, {entrant_for(settings[BASE]), entrant_for(settings[HEAD])}};
    const char *fault;
    if ((fault = check_side(base, base, shape, &row->sides[BASE])))
        comparison_add(c, OUTCOME_SKIPPED, name, format_text("in the base, %s", fault));
    else if ((fault = check_side(e->shares_harness ? base : head, head, shape, &row->sides[HEAD])))
        comparison_add(c, OUTCOME_ERROR, name, format_text("%s", fault));
    else
        e->count++;
}

static bool compare_rows(revisions *e, double deadline, comparison *c) {
    subject *base = e->sides[BASE];
    const kernel_description *old = &base->kernel, *new = &e->sides[HEAD]->kernel;
    e->shares_harness = have_same_contents(old->harness, new->harness) &&
                        have_same_contents(old->header, new->header);
    if (!e->shares_harness)
        comparison_note(c, format_text("The harness or the header differs, so the head's results "
                                       "are not compared with the base's."));
    FOR_EACH (const elt_shape, shape, base->shapes.at, base->shapes.count) {
        elt_variant_account account;
        subject_serving(base, shape, &account);
        add_row(e, shape, NULL, c);
        if (account.variant)
            add_row(e, shape, account.variant, c);
    }
    if (e->count == 0)
        return true;
    reading readings[2 * MAX_SHAPES];
    experiment *rounds = experiment_new((observer){observe, shim_now, e, .together = e->count},
                                        e->count, c->threshold);
    const bool fine = experiment_run(rounds, deadline, 0);
    for (size_t i = 0; i < e->count; i++)
        readings[i] = experiment_read(rounds, i);
    experiment_free(rounds);
    for (size_t i = 0; fine && i < e->count; i++) {
        const reading *r = &readings[i];
        finding *f = comparison_add(c, outcome_of(r->judged), format_text("%s", e->rows[i].name),
                                    describe_control(r));
        finding_set_time(f, r->base_ns, r->head, r->visible);
    }
    if (fine)
        note_rounds(readings, e->count, c);
    return fine;
}

bool compare_kernels(double budget_seconds, comparison *c) {
    const double deadline = shim_now() + budget_seconds * 1e9;
    const isolation_limits limits = {INFINITY, 0};
    SCOPED revisions *e = allocate(1, sizeof *e);
    subject *base = e->sides[BASE] = subject_open(c->base, NULL),
            *head = e->sides[HEAD] = subject_open(c->head, NULL);
    bool fine = base && head;
    if (fine && (base->kernel.sizes.count != head->kernel.sizes.count ||
                 base->kernel.device != head->kernel.device))
        fine = document_refuse(&head->kernel.document, "sizes",
                               "they and the device must be as in %s", c->base);
    fine = fine && subject_start(base, limits) == EXIT_FINE &&
           testbed_open(&head->testbed, &head->kernel, limits) == EXIT_FINE;
    if (fine) {
        head->testbed.limits.patience = base->testbed.limits.patience =
            fmax(base->testbed.limits.patience, DEFAULT_PATIENCE);
        fine = compare_rows(e, deadline, c);
    }
    while (e->count > 0)
        free(e->rows[--e->count].name);
    subject_close(head);
    subject_close(base);
    return fine;
}
