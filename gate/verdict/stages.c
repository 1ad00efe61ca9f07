#include "gate/verdict/stages.h"

#include <math.h>

#include "measure/stats.h"
#include "support/memory.h"

/* The chance that a stage calls any of its unchanged rows slower. */
#define STAGE_RISK 0.005

enum { FEWEST_PROCESSES = 5, MOST_PROCESSES = 40 };

typedef struct {
    size_t processes, rounds;
    double deadline; /* a share of the budget */
    double bar;      /* a row goes on only if its change reaches this share of the threshold */
} stage;

#define NO_BAR (-INFINITY)
enum { SCREEN = 0 };

/* Each plan ends with an empty stage. */
static const stage thorough[] = {
    {6, 3, 0.35, NO_BAR}, {12, 5, 0.65, NO_BAR}, {MOST_PROCESSES, 7, 0.9, NO_BAR}, {0}};
static const stage narrowing[] = {{6, 3, 0.2, NO_BAR},
                                  {12, 5, 0.4, 0},
                                  {16, 9, 0.6, 0.4},
                                  {MOST_PROCESSES, MOST_ROUNDS, 0.92, NO_BAR},
                                  {0}};

observation observation_of(const double *base, const double *head, const double *control,
                           size_t rounds) {
    return (observation){stats_median(base, rounds),
                         log(stats_ratio_quantile(head, base, rounds, 0.5)),
                         log(stats_ratio_quantile(control, base, rounds, 0.5))};
}

static double budget_spent(const observer *o) {
    return (o->now() - o->start) / fmax(o->deadline - o->start, 1);
}

/* `seen` is the row's first observation, and the others follow at `stride`. */
static reading read_row(const observation *seen, size_t stride, size_t processes, double threshold,
                        double risk) {
    double base_ns[MOST_PROCESSES], head[MOST_PROCESSES], control[MOST_PROCESSES];
    for (size_t p = 0; p < processes; p++) {
        base_ns[p] = seen[p * stride].base_ns;
        head[p] = seen[p * stride].head;
        control[p] = seen[p * stride].control;
    }
    reading r = {.base_ns = stats_median(base_ns, processes),
                 .head = estimate_paired(head, processes),
                 .control = estimate_paired(control, processes),
                 .processes = processes};
    const judgement of_control = estimate_judge(r.control, threshold, 0, risk);
    r.control_differs = of_control == JUDGED_SLOWER || of_control == JUDGED_FASTER;
    r.judged = estimate_judge(r.head, threshold, 0, risk);
    if (r.judged == JUDGED_SLOWER && r.control_differs &&
        r.head.change - fabs(r.control.change) < threshold)
        r.judged = JUDGED_UNSURE;
    return r;
}

static bool is_cleared(const reading *r, double threshold) {
    return r->judged == JUDGED_SAME && r->head.change >= -threshold && !r->control_differs &&
           r->head.change + estimate_margin(r->head, SHOWN_RISK) < threshold;
}

static bool is_beyond_doubt(const reading *r, double threshold, double risk) {
    return !r->control_differs && fabs(r->head.change) - estimate_margin(r->head, risk) > threshold;
}

/* Returns the number of processes, or 0 if one failed. */
static size_t collect(const observer *o, stage s, const size_t *rows, size_t count,
                      observation *seen) {
    size_t p = 0;
    for (; p < FEWEST_PROCESSES || (p < s.processes && budget_spent(o) < s.deadline); p++)
        if (!o->observe(o->state, rows, count, s.rounds, seen + p * count))
            return 0;
    return p;
}

/* Leaves in `rows` those that are still suspect. Returns as collect does. */
static size_t run_stage(const observer *o, const stage *stages, size_t index, double threshold,
                        size_t *rows, size_t *suspects, reading *readings) {
    const size_t count = *suspects;
    if (o->progress)
        fprintf(o->progress, "Timing %zu rows%s\n", count, index > SCREEN ? " again" : "");
    SCOPED observation *seen = allocate(count * stages[index].processes, sizeof *seen);
    const size_t processes = collect(o, stages[index], rows, count, seen);
    const double risk = STAGE_RISK / (double)count;
    const bool late = budget_spent(o) >= stages[index].deadline;
    *suspects = 0;
    for (size_t i = 0; i < count && processes; i++) {
        reading *r = &readings[rows[i]];
        *r = read_row(seen + i, count, processes, threshold, risk);
        r->stages = index + 1;
        if (is_cleared(r, threshold) || (index > SCREEN && is_beyond_doubt(r, threshold, risk)))
            continue;
        const double bar = stages[index].bar * threshold;
        if (late && fabs(r->head.change) <= threshold) /* leave the time to likelier suspects */
            r->visible = threshold + estimate_margin(r->head, SHOWN_RISK);
        else if (r->head.change < bar)
            r->visible = bar + estimate_margin(r->head, SHOWN_RISK);
        else
            rows[(*suspects)++] = rows[i];
    }
    return processes;
}

/* Nothing is judged on the screen alone. A later stage is begun only if there is time. */
static bool is_worth_running(const observer *o, const stage *stages, size_t index) {
    return index <= SCREEN + 1 || budget_spent(o) < stages[index].deadline;
}

/* A slowed row would have been a suspect to the end, and judged in a stage of that size. */
static double least_visible(const reading *r, double threshold, size_t processes, double risk) {
    const estimate last = {.error = r->head.error * sqrt((double)r->processes / (double)processes),
                           .freedom = paired_freedom(processes)};
    return estimate_visible(last, threshold, 0, risk);
}

static bool run_stages(const observer *o, const stage *stages, size_t count, double threshold,
                       reading *readings) {
    SCOPED size_t *rows = allocate(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = i;
    size_t suspects = count, last_count = 0, processes = MOST_PROCESSES;
    size_t last = SCREEN;
    while (stages[last + 1].processes)
        last++;
    for (size_t i = 0; processes && suspects && i <= last && is_worth_running(o, stages, i); i++) {
        last_count = suspects;
        processes = run_stage(o, stages, i, threshold, rows, &suspects, readings);
    }
    if (!processes)
        return false;
    if (!suspects && is_worth_running(o, stages, last))
        processes = MOST_PROCESSES;
    for (reading *r = readings; r < readings + count; r++)
        r->visible = fmax(r->visible,
                          least_visible(r, threshold, processes, STAGE_RISK / (double)last_count));
    return true;
}

bool stages_run(const observer *o, size_t count, double threshold, reading *readings) {
    return run_stages(o, thorough, count, threshold, readings);
}

bool stages_run_narrowing(const observer *o, size_t count, double threshold, reading *readings) {
    return run_stages(o, narrowing, count, threshold, readings);
}
