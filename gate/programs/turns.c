#include "gate/programs/turns.h"

#include <math.h>
#include <sched.h>

#include "measure/shim.h"
#include "support/memory.h"

enum { FEWEST_REPETITIONS = 3, MOST_REPETITIONS = 7, LARGEST_BATCH = 64 };

/* The sides of a round see the same machine only if their repetitions are over in about the first
 * of these times. Those that would take longer than the second are not worth repeating. */
#define BRIEF_NS 4e6
#define COSTLY_NS 60e6

/* A copy that is so many times quicker than its original is doing other work. */
#define IMPLAUSIBLE_GAIN 3

/* Rows that share their processes, in one round. */
typedef struct {
    observation *seen;
    timed_row *rows[LARGEST_BATCH];
    size_t count;
    bool is_long, has_control;
    run_plan plan;
    double ns[LARGEST_BATCH][SIDE_COUNT]; /* NaN where a copy gave no time */
} batch;

/* What a row gave in a later run, which may lack it. */
static benchmark_result find_again(const timed_row *r, const result_file *results) {
    const benchmark_result *found = result_file_find(results, r->pair.base);
    return found ? *found
                 : (benchmark_result){r->pair.base->name, r->pair.base->twin, r->pair.base->twins,
                                      .skipped = "it was not found again under its name"};
}

static void learn_pace(timed_row *r, const benchmark_result *found, double repetition_ns) {
    pace *p = &r->pace;
    p->repetition_ns = p->call_ns ? fmin(p->repetition_ns, repetition_ns) : repetition_ns;
    p->call_ns = fmin(p->call_ns ? p->call_ns : INFINITY, governing_time(found));
    p->calls = found->calls;
}

static bool take_turn(turns *t, batch *b, size_t side) {
    run_plan plan = b->plan;
    SCOPED char *path = copies_enter(t->copies, side, &t->random);
    plan.path = path;
    plan.padding = random_bits(&t->random);
    if (b->is_long && b->seen->is_first && side == BASE)
        plan.least_ns = scout_length(plan.least_ns);
    const double start = shim_now();
    program_outcome ran;
    if (!path || !program_run(t->programs[side == HEAD], plan, &ran))
        return false;
    const double each_ns =
        fmax(1, (shim_now() - start - t->start_up_ns) / (double)(plan.repetitions * b->count));
    for (size_t i = 0; i < b->count; i++) {
        timed_row *r = b->rows[i];
        const benchmark_result found = find_again(r, &ran.results);
        b->ns[i][side] = NAN;
        if (!found.ns.count)
            continue;
        b->ns[i][side] = b->is_long ? time_without_waiting(&found, ran.asleep_ns) : found.least_ns;
        if (side == HEAD && b->is_long)
            r->long_calls = b->seen[i].is_first ? found.calls : fmin(r->long_calls, found.calls);
        else if (side == HEAD)
            learn_pace(r, &found, each_ns);
    }
    result_file_free(&ran.results);
    return true;
}

/* ---- Copies that do not behave as their originals did ---- */

static bool lacks_time(const double *ns) { return isnan(ns[BASE] + ns[HEAD] + ns[CONTROL]); }

/* Waiting for a CPU must not make an original look slow. */
static double least_time(const benchmark_result *r) { return fmin(r->least_ns, governing_time(r)); }

static bool is_implausible(const double *ns, result_pair originals) {
    return least_time(originals.base) > IMPLAUSIBLE_GAIN * ns[BASE] ||
           least_time(originals.head) > IMPLAUSIBLE_GAIN * ns[HEAD];
}

static bool is_odd(const batch *b, size_t i) {
    return lacks_time(b->ns[i]) ||
           (b->seen[i].is_first && !b->is_long && is_implausible(b->ns[i], b->rows[i]->pair));
}

/* `now` is what the originals give when they are run as the copies were. A benchmark that cannot
 * bear long runs in BASE either keeps the verdict of its brief ones. */
static void judge_odd_row(const turns *t, const batch *b, size_t i, result_pair now) {
    const benchmark_result *untimed = now.head->ns.count ? now.base : now.head;
    timed_row *r = b->rows[i];
    const bool is_explained =
        lacks_time(b->ns[i]) ? b->is_long && !now.base->ns.count : !is_implausible(b->ns[i], now);
    if (is_explained || r->is_lost)
        return;
    r->is_lost = true;
    if (now.head->failed && now.base->ns.count)
        report_untimed(now, t->c);
    else if (!untimed->ns.count)
        report_timed(r->pair, JUDGED_UNSURE,
                     format_text("it gives no time on its own: %s", untimed->skipped), t->c);
    else
        report_timed(r->pair, JUDGED_UNSURE,
                     format_text("a copy of the program %s, so it may depend on its folder",
                                 lacks_time(b->ns[i]) ? "gave no time" : "is far quicker"),
                     t->c);
}

/* The cause may be the copying, the filter or the length of the run, and none is HEAD's fault. */
static bool consult_originals(const turns *t, const batch *b) {
    bool is_needed = false;
    for (size_t i = 0; i < b->count; i++)
        is_needed |= is_odd(b, i);
    if (!is_needed)
        return true;
    copies_leave(t->copies);
    program_outcome base = {0}, head = {0};
    const bool ok = program_run(t->programs[BASE], b->plan, &base) &&
                    program_run(t->programs[HEAD], b->plan, &head);
    for (size_t i = 0; ok && i < b->count; i++) {
        const benchmark_result now[] = {find_again(b->rows[i], &base.results),
                                        find_again(b->rows[i], &head.results)};
        if (is_odd(b, i))
            judge_odd_row(t, b, i, (result_pair){&now[BASE], &now[HEAD]});
    }
    result_file_free(&base.results);
    result_file_free(&head.results);
    return ok;
}

/* ---- Rounds ---- */

/* Rows may share copies, but no row meets the same ones twice. */
static void expire_used_copies(turns *t, const batch *b) {
    bool is_used = false;
    for (size_t i = 0; i < b->count; i++)
        is_used |= b->rows[i]->generation == t->generation;
    t->generation += is_used;
    for (size_t i = 0; i < b->count; i++)
        b->rows[i]->generation = t->generation;
    if (is_used)
        copies_expire(t->copies);
}

/* All sides start on one CPU: those of a virtual machine can differ in speed by half. */
static bool play_round(turns *t, batch *b) {
    const char *names[LARGEST_BATCH];
    for (size_t i = 0; i < b->count; i++)
        names[i] = b->rows[i]->pair.base->name;
    SCOPED char *filter = program_filter(names, b->count);
    expire_used_copies(t, b);
    const double start = shim_now();
    b->plan.filter = filter;
    b->plan.cpu = sched_getcpu();
    size_t order[SIDE_COUNT] = {BASE, HEAD, CONTROL};
    const size_t sides = b->has_control ? SIDE_COUNT : CONTROL;
    random_shuffle(&t->random, order, sides);
    for (size_t i = 0; i < sides; i++)
        if (!take_turn(t, b, order[i]))
            return false;
    if (!consult_originals(t, b))
        return false;
    /* The rounds after a scout run BASE in full too. */
    const double length = b->plan.least_ns;
    const double growth =
        b->is_long && b->seen->is_first ? 2 * length / (length + scout_length(length)) : 1;
    for (size_t i = 0; i < b->count; i++) {
        const double *ns = b->ns[i];
        observation *seen = &b->seen[i];
        seen->base_ns = ns[BASE];
        seen->head = b->rows[i]->is_lost || lacks_time(ns) ? NAN : log(ns[HEAD] / ns[BASE]);
        seen->control = b->has_control ? log(ns[CONTROL] / ns[BASE]) : NAN;
        seen->cost_ns = growth * (shim_now() - start) / (double)b->count;
    }
    return true;
}

/* The fastest repetition counts, so a few are much steadier than one: the first runs cold, and any
 * may be interrupted. */
static size_t affordable_repetitions(const turns *t, const batch *b) {
    double ns = 0;
    for (size_t i = 0; i < b->count; i++)
        ns += b->rows[i]->pace.repetition_ns / (double)b->count;
    const double wanted = fmax(fmin(t->turn_ns / 2, BRIEF_NS) / ns, FEWEST_REPETITIONS);
    return (size_t)fmax(fmin(wanted, fmin(COSTLY_NS / ns, MOST_REPETITIONS)), 1);
}

/* A row has processes to itself, unless starting them would take a third of its time. */
size_t brief_batch_size(const turns *t) {
    return (size_t)fmin(1 + 3 * t->start_up_ns / fmin(t->turn_ns, COSTLY_NS), LARGEST_BATCH);
}

/* Rows that share a process share the blame for its time, so a costly one must stand alone. */
static bool may_join(const turns *t, const batch *b, const timed_row *r) {
    double ns = r->pace.repetition_ns;
    for (size_t i = 0; i < b->count; i++)
        ns += b->rows[i]->pace.repetition_ns;
    return !b->count ||
           (b->count < brief_batch_size(t) && ns < fmax(3 * t->start_up_ns, COSTLY_NS));
}

bool observe_briefly(void *state, observation *seen, size_t count) {
    turns *t = state;
    for (size_t done = 0; done < count;) {
        batch b = {.seen = seen + done};
        for (; done < count && may_join(t, &b, &t->rows[seen[done].row]); done++) {
            b.rows[b.count++] = &t->rows[seen[done].row];
            b.has_control |= seen[done].wants_control;
        }
        b.plan.repetitions = affordable_repetitions(t, &b);
        if (!play_round(t, &b))
            return false;
    }
    return true;
}

bool probe(turns *t, timed_row *r, double length) {
    SCOPED char *filter = program_filter(&r->pair.base->name, 1);
    const run_plan plan = {.filter = filter, .repetitions = 1, .least_ns = length, .cpu = -1};
    copies_leave(t->copies);
    const double start = shim_now();
    program_outcome ran;
    const bool ok = program_run(t->programs[HEAD], plan, &ran);
    r->pace.stretch = stretch_of(length, fmax(shim_now() - start - t->start_up_ns, 1));
    result_file_free(&ran.results);
    return ok;
}

/* A process has one length for all of its rows. */
static bool has_room_for(const turns *t, const batch *b, const timed_row *r) {
    return !b->count || (b->count < LARGEST_BATCH && r->long_ns <= 2 * b->rows[0]->long_ns &&
                         (double)b->count * r->long_ns < t->start_up_ns);
}

bool observe_at_length(void *state, observation *seen, size_t count) {
    turns *t = state;
    for (size_t done = 0; done < count;) {
        batch b = {.seen = seen + done, .is_long = true, .plan.repetitions = 1};
        for (; done < count && has_room_for(t, &b, t->long_rows[seen[done].row]); done++) {
            b.rows[b.count] = t->long_rows[seen[done].row];
            b.plan.least_ns = b.rows[b.count++]->long_ns;
        }
        if (!play_round(t, &b))
            return false;
    }
    return true;
}
