#include "gate/programs/turns.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "measure/shim.h"
#include "support/memory.h"
#include "support/random.h"

enum { MOST_REPETITIONS = 7, LARGEST_BATCH = 64, PAGE = 4096 };

/* The part of the budget for one observation of a stage's rows. All stages together take 74. */
#define OBSERVATION_SHARE 0.015

/* The sides of a round see the same machine only if their processes are about this short. */
#define PROCESS_NS 10e6

typedef struct {
    result_pair pair;
    double repetition_ns; /* the least that one has cost, with its set-up; 0 before the first */
    bool dropped;
    double ns[SIDE_COUNT][MOST_ROUNDS];
} row;

/* Rows that share their processes. */
typedef struct {
    row *rows[LARGEST_BATCH];
    size_t count;
    double allowed_ns; /* for one observation */
} batch;

typedef struct {
    const program *sides[SIDE_COUNT];
    row *rows;
    comparison *c;
    double start, deadline, start_up_ns;
    random_source random;
} experiment;

/* The environment's size moves the stack, even in a program that turns address randomising off. */
static void shift_stack(random_source *random) {
    SCOPED char *padding = format_text("%*s", (int)random_below(random, PAGE), "");
    setenv("ELEMTUNE_PADDING", padding, 1);
}

static void record(row *r, const result_file *results, size_t side, size_t round, comparison *c) {
    benchmark_result missing = *r->pair.base;
    missing.ns.count = 0;
    missing.skipped = "it was not found again under its name";
    const benchmark_result *found = result_file_find(results, r->pair.base);
    result_pair now = r->pair;
    *(side == HEAD ? &now.head : &now.base) = found = found ? found : &missing;
    r->dropped = r->dropped || report_untimed(now, c);
    r->ns[side][round] = found->median_ns;
}

static bool take_turn(experiment *e, const batch *b, run_plan plan, size_t side, size_t round) {
    shift_stack(&e->random);
    result_file results;
    const double start = shim_now();
    if (!program_run(e->sides[side], plan, &results))
        return false;
    const double each_ns =
        fmax(1, (shim_now() - start - e->start_up_ns) / (double)(plan.repetitions * b->count));
    for (size_t i = 0; i < b->count; i++) {
        row *r = b->rows[i];
        r->repetition_ns = r->repetition_ns ? fmin(r->repetition_ns, each_ns) : each_ns;
        record(r, &results, side, round, e->c);
    }
    result_file_free(&results);
    return true;
}

/* However short the budget, cheap rows get the three whose median is safe from an interruption. */
static size_t affordable_repetitions(const batch *b) {
    double ns = 0;
    for (size_t i = 0; i < b->count; i++)
        ns += b->rows[i]->repetition_ns;
    if (!ns)
        return 1;
    const double most = fmin(PROCESS_NS * (double)b->count / ns, MOST_REPETITIONS);
    return (size_t)fmax(fmin(fmax(b->allowed_ns / SIDE_COUNT / ns, 3), most), 1);
}

/* All sides start on one CPU: those of a virtual machine can differ in speed by half. */
static bool play_round(experiment *e, const batch *b, const char *filter, size_t round) {
    const run_plan plan = {filter, affordable_repetitions(b), sched_getcpu()};
    size_t order[SIDE_COUNT] = {BASE, HEAD, CONTROL};
    random_shuffle(&e->random, order, SIDE_COUNT);
    for (size_t *side = order; side < order + SIDE_COUNT; side++)
        if (!take_turn(e, b, plan, *side, round))
            return false;
    return true;
}

/* Returns how many rounds there was time for, which is one at least; or 0 if a process failed. */
static size_t play_rounds(experiment *e, const batch *b, size_t most) {
    const char *names[LARGEST_BATCH];
    for (size_t i = 0; i < b->count; i++)
        names[i] = b->rows[i]->pair.base->name;
    SCOPED char *filter = program_filter(names, b->count);
    const double start = shim_now();
    size_t rounds = 0;
    bool ok;
    do
        ok = play_round(e, b, filter, rounds++);
    while (ok && rounds < most &&
           (shim_now() - start) * (double)(rounds + 1) <= b->allowed_ns * (double)rounds);
    return ok ? rounds : 0;
}

static bool observe(void *state, const size_t *rows, size_t count, size_t rounds,
                    observation *seen) {
    experiment *e = state;
    /* A row has processes to itself, unless starting them would take most of its time. */
    const double row_ns = OBSERVATION_SHARE * fmax(e->deadline - e->start, 1) / (double)count;
    const double sharing = e->start_up_ns / fmin(row_ns / SIDE_COUNT, PROCESS_NS);
    const size_t size = (size_t)fmin(1 + sharing, LARGEST_BATCH);
    for (size_t first = 0; first < count; first += size) {
        batch b = {0};
        for (; b.count < size && first + b.count < count; b.count++)
            b.rows[b.count] = &e->rows[rows[first + b.count]];
        b.allowed_ns = row_ns * (double)b.count;
        const size_t played = play_rounds(e, &b, rounds);
        if (!played)
            return false;
        for (size_t i = 0; i < b.count; i++) {
            const row *r = b.rows[i];
            seen[first + i] =
                r->dropped ? (observation){0}
                           : observation_of(r->ns[BASE], r->ns[HEAD], r->ns[CONTROL], played);
        }
    }
    return true;
}

bool time_in_turns(const program *base, const program *head, const result_pair *pairs, size_t count,
                   double deadline, reading *readings, comparison *c) {
    experiment e = {.sides = {base, head, base}, .c = c, .deadline = deadline};
    e.rows = allocate(count, sizeof *e.rows);
    for (size_t i = 0; i < count; i++)
        e.rows[i].pair = pairs[i];
    e.start_up_ns = fmin(program_start_time(base), program_start_time(head));
    e.start = shim_now();
    e.random.state = (uint64_t)e.start; /* a fixed seed would repeat an unlucky order every time */
    const observer o = {observe, shim_now, &e, e.start, deadline, stderr};
    const bool ok = stages_run_narrowing(&o, count, c->threshold, readings);
    for (size_t i = 0; i < count; i++)
        if (e.rows[i].dropped)
            readings[i].processes = 0;
    free(e.rows);
    return ok;
}
