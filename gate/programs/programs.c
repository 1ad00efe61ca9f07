#include "gate/programs/programs.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>

#include "gate/programs/company.h"
#include "measure/machine/machine.h"
#include "measure/shim.h"
#include "measure/stats.h"
#include "support/list.h"
#include "support/memory.h"

/* Parts of the budget. */
#define FIRST_BRIEF_ROUNDS 0.12
#define SUSPECTS_AND_PROBES_END 0.30
#define FIRST_LONG_ROUND 0.52
#define FIRST_LONG_ROUND_ENDS 0.87
#define LEFT_AFTER_OWED_ROUNDS 0.5
#define LONGEST_PROCESS 0.1
#define LONG_SUSPECTS_END 0.90
#define ALL 0.98

enum { FIRST_BRIEF_COUNT = 4 };

/* Urgencies, in thresholds: of a clear suspect, and of a row that is worth a wait. */
#define CLEAR_SUSPECT 3
#define LIKELY_SUSPECT 0.25
#define POSSIBLE_SUSPECT 0.08

#define COST_OF_LENGTH 10 /* a long round must be so many times as urgent as a brief one */

typedef struct {
    turns turns;
    size_t count, long_count;
    experiment *brief, *at_length;
    double start, budget_ns;
    bool is_in_overtime;
} contest;

static double moment(const contest *k, double share) { return k->start + share * k->budget_ns; }

static int shortest_first(const void *left, const void *right) {
    const timed_row *a = *(timed_row *const *)left, *b = *(timed_row *const *)right;
    return (a->long_ns > b->long_ns) - (a->long_ns < b->long_ns);
}

static double longest_process(const contest *k) {
    return fmin(LONGEST_PROCESS * k->budget_ns, k->turns.programs[HEAD]->patience * 1e9 / 4);
}

static bool probe_rows(contest *k) {
    FOR_EACH (timed_row, r, k->turns.rows, k->count) {
        const double length = r->is_lost ? 0 : probe_length(r->pace, longest_process(k));
        if (length && shim_now() < moment(k, SUSPECTS_AND_PROBES_END) &&
            !probe(&k->turns, r, length))
            return false;
    }
    return true;
}

static void choose_long_rows(contest *k) {
    turns *t = &k->turns;
    SCOPED pace *paces = allocate(k->count, sizeof *paces);
    SCOPED double *lengths = allocate(k->count, sizeof *lengths);
    for (size_t i = 0; i < k->count; i++) {
        paces[i] = t->rows[i].pace;
        paces[i].cpus = cpus_for(t, &t->rows[i]);
    }
    const double left = moment(k, FIRST_LONG_ROUND_ENDS) - shim_now();
    plan_long_runs(paces, k->count, fmin(FIRST_LONG_ROUND * k->budget_ns, left), longest_process(k),
                   lengths);
    for (size_t i = 0; i < k->count; i++) {
        t->rows[i].long_ns = cover_joint_length(&t->rows[i].joint[false], lengths[i]);
        if (t->rows[i].long_ns > 0 && !t->rows[i].is_lost)
            t->long_rows[k->long_count++] = &t->rows[i];
    }
    qsort(t->long_rows, k->long_count, sizeof(timed_row *), shortest_first);
}

/* A few costly rows must not leave all the others undecided. */
static void grant_overtime(contest *k, double whole_budget_ns) {
    const double now = shim_now(), least = LEFT_AFTER_OWED_ROUNDS * whole_budget_ns;
    k->is_in_overtime = now + least > moment(k, 1);
    if (k->is_in_overtime) {
        k->start = now;
        k->budget_ns = least;
    }
}

static bool begin_briefly(contest *k) {
    turns *t = &k->turns;
    t->start_up_ns =
        fmin(program_start_time(t->programs[BASE]), program_start_time(t->programs[HEAD]));
    t->turn_ns = FIRST_BRIEF_ROUNDS * k->budget_ns / (2. * FIRST_BRIEF_COUNT * (double)k->count);
    t->lanes = machine_spread(this_machine(), sched_getcpu(), (int[MOST_LANES]){0}, MOST_LANES);
    const observer o = {observe_briefly, shim_now, t, .together = t->lanes * brief_batch_size(t)};
    k->brief = experiment_new(o, k->count, t->c->threshold);
    fprintf(stderr, "Timing %zu rows, up to %zu at once\n", k->count, t->lanes);
    return experiment_run(k->brief, moment(k, FIRST_BRIEF_ROUNDS), 0);
}

static bool follow_suspects(const contest *k) {
    return experiment_run(k->brief, moment(k, SUSPECTS_AND_PROBES_END),
                          POSSIBLE_SUSPECT * k->turns.c->threshold);
}

/* Costly rounds must not go on proving what the brief ones have. */
static void concede_slower_rows(const contest *k) {
    const turns *t = &k->turns;
    for (size_t i = 0; i < k->long_count; i++) {
        const reading brief = experiment_read(k->brief, (size_t)(t->long_rows[i] - t->rows));
        experiment_concede(k->at_length, i, brief.judged == JUDGED_SLOWER);
    }
}

/* Only clear suspects get more than one round for now. */
static bool begin_at_length(contest *k) {
    turns *t = &k->turns;
    choose_long_rows(k);
    const double usual_ns = k->long_count ? t->long_rows[k->long_count / 2]->long_ns : INFINITY;
    const size_t together = t->lanes * (1 + (size_t)(t->start_up_ns / usual_ns));
    const observer o = {observe_at_length, shim_now, t, together, .is_optional = true};
    k->at_length = experiment_new(o, k->long_count, t->c->threshold);
    concede_slower_rows(k);
    fprintf(stderr, "Timing %zu rows at length\n", k->long_count);
    return experiment_run(k->at_length, moment(k, FIRST_LONG_ROUND_ENDS), INFINITY) &&
           experiment_run(k->at_length, moment(k, LONG_SUSPECTS_END),
                          CLEAR_SUSPECT * t->c->threshold);
}

/* Gives the brief readings of all rows, and then the long ones. Release them with free. */
static reading *read_all(const contest *k) {
    reading *readings = allocate(2 * k->count, sizeof *readings);
    for (size_t i = 0; i < k->count; i++)
        readings[i] = experiment_read(k->brief, i);
    for (size_t i = 0; i < k->long_count; i++)
        readings[k->count + (size_t)(k->turns.long_rows[i] - k->turns.rows)] =
            experiment_read(k->at_length, i);
    return readings;
}

/* Once the gate has surely failed, only likely slowdowns are worth the wait. */
static bool go_on(const contest *k, experiment *e, double least) {
    const double threshold = k->turns.c->threshold;
    concede_slower_rows(k);
    SCOPED reading *readings = read_all(k);
    bool has_failed = false;
    for (size_t i = 0; i < k->count; i++)
        has_failed |= is_surely_slower(&readings[i], &readings[k->count + i], threshold);
    return experiment_run(e, moment(k, ALL), fmax(least, has_failed * LIKELY_SUSPECT) * threshold);
}

/* The two experiments take turns, with ever less urgent rows. */
static bool use_up_budget(const contest *k) {
    static const double urgencies[] = {POSSIBLE_SUSPECT, 0.01, 0.001, 0};
    FOR_EACH (const double, least, urgencies, sizeof urgencies / sizeof *urgencies)
        if (!go_on(k, k->brief, *least) || !go_on(k, k->at_length, COST_OF_LENGTH * *least))
            return false;
    return true;
}

static bool run_contest(contest *k, double whole_budget_ns) {
    if (!begin_briefly(k))
        return false;
    grant_overtime(k, whole_budget_ns);
    return probe_rows(k) && follow_suspects(k) && begin_at_length(k) && use_up_budget(k);
}

static char *describe_overruling(const reading *brief) {
    return format_text("in long runs, which count bursts; %s in brief ones",
                       show_change(brief->head.change).text);
}

static void add_row(const timed_row *row, const reading *brief, const reading *at_length,
                    comparison *c) {
    const bool overruled = long_runs_overrule(brief, at_length, c->threshold);
    const reading *r = overruled ? at_length : brief;
    const bool is_suspect = row->has_faltered && r->judged != JUDGED_SLOWER;
    char *detail = is_suspect
                       ? format_text("HEAD crashed or gave an error beside BASE, but not alone")
                   : overruled ? describe_overruling(brief)
                               : describe_control(r);
    finding_set_time(report_timed(row->pair, is_suspect ? JUDGED_UNSURE : r->judged, detail, c),
                     r->base_ns, r->head, r->visible);
}

/* The calls of a row's longest runs say how rare a burst may be, and still have been counted. */
static void note_bursts(const contest *k, const reading *brief, const reading *at_length) {
    SCOPED double *calls = allocate(2 * k->count, sizeof *calls);
    double *visible = calls + k->count;
    size_t count = 0;
    const timed_row *shortest = NULL;
    for (size_t i = 0; i < k->count; i++) {
        const timed_row *row = &k->turns.rows[i];
        if (row->is_lost || !row->pace.calls)
            continue;
        const bool is_long = at_length[i].rounds && isfinite(at_length[i].visible);
        calls[count] = is_long ? row->long_calls : row->pace.calls;
        visible[count] = is_long ? at_length[i].visible : brief[i].visible;
        shortest = stats_min(calls, count + 1) == calls[count] ? row : shortest;
        count++;
    }
    if (shortest)
        comparison_note(
            k->turns.c,
            format_text("Cost in bursts: the median row would have shown %s, in runs of %.0f "
                        "calls; the shortest runs had %.0f (%s). Rarer bursts need a larger "
                        "--budget or --benchmark_min_time. The next line is for steady cost.",
                        show_size(stats_median(visible, count)).text, stats_median(calls, count),
                        stats_min(calls, count), shortest->pair.base->name));
}

static void note_overtime(const contest *k) {
    const timed_row *costliest = k->turns.rows;
    FOR_EACH (const timed_row, r, k->turns.rows, k->count)
        costliest = r->pace.repetition_ns > costliest->pace.repetition_ns ? r : costliest;
    comparison_note(k->turns.c,
                    format_text("The budget was too small, as every row gets its first rounds. The "
                                "costliest is %s, at %.2g s a run; --benchmark_filter=-PATTERN "
                                "leaves rows out.",
                                costliest->pair.base->name, 1e-9 * costliest->pace.repetition_ns));
}

static void report(const contest *k) {
    const turns *t = &k->turns;
    SCOPED reading *brief = read_all(k);
    const reading *at_length = brief + k->count;
    for (size_t i = 0; i < k->count; i++)
        if (!t->rows[i].is_lost)
            add_row(&t->rows[i], &brief[i], &at_length[i], t->c);
    note_rounds(brief, k->count, t->c);
    if (k->is_in_overtime)
        note_overtime(k);
    note_bursts(k, brief, at_length);
}

static bool time_pairs(const program_options *o, const result_pair *pairs, size_t count,
                       double repetition_ns, double deadline, comparison *c) {
    SCOPED timed_row *rows = allocate(count, sizeof *rows);
    SCOPED timed_row **long_rows = allocate(count, sizeof(timed_row *));
    for (size_t i = 0; i < count; i++)
        rows[i] = (timed_row){.pair = pairs[i], .pace.repetition_ns = repetition_ns};
    copies *fresh = copies_open(o->base.path, o->head.path);
    if (!fresh)
        return false;
    const double start = shim_now(); /* also the seed: a fixed one would repeat an unlucky order */
    contest k = {{{&o->base, &o->head}, fresh, rows, long_rows, c, .random = {(uint64_t)start}},
                 count,
                 .start = start,
                 .budget_ns = fmax(deadline - start, 1)};
    const bool ok = run_contest(&k, o->budget_seconds * 1e9);
    if (ok)
        report(&k);
    experiment_free(k.brief);
    experiment_free(k.at_length);
    copies_close(fresh);
    return ok;
}

/* A first run finds the names. A list of them on standard output could not be told from whatever
 * else a program prints there. */
bool compare_programs(const program_options *o, comparison *c) {
    const double start = shim_now(), deadline = start + o->budget_seconds * 1e9;
    const run_plan all = {.repetitions = 1, .cpu = -1};
    program_outcome base = {0}, head = {0};
    bool ok = program_run(&o->base, all, &base) && program_run(&o->head, all, &head);
    if (ok) {
        size_t count;
        SCOPED result_pair *pairs =
            match_results(&base.results, &head.results, o->filter, &count, c);
        const double repetition_ns =
            (shim_now() - start) / (double)(base.results.count + head.results.count);
        ok = !count || time_pairs(o, pairs, count, repetition_ns, deadline, c);
    }
    result_file_free(&base.results);
    result_file_free(&head.results);
    return ok;
}
