#include "gate/programs/turns.h"

#include <math.h>

#include "measure/shim.h"
#include "support/list.h"
#include "support/memory.h"

enum { FEWEST_REPETITIONS = 3, MOST_REPETITIONS = 7 };

/* The sides of a round see the same machine only if their repetitions are over in about the first
 * of these times. Those that would take longer than the second are not worth repeating. */
#define BRIEF_NS 4e6
#define COSTLY_NS 60e6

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

static bool is_sociable(const timed_row *r, bool is_long) {
    return r->only_computes && r->strikes < STRIKES_OUT && !r->joint[is_long].is_closed &&
           !r->is_lost && can_afford_company(r->pace);
}

static bool is_sociable_batch(const batch *b) { return is_sociable(b->rows[0], b->plan.is_long); }

/* Measured, as a quota or other programs may hold some of the cores. */
double cpus_for(const turns *t, const timed_row *r) {
    return is_sociable(r, true) ? t->joint_cpu_ns / fmax(t->joint_real_ns, 1) : 0;
}

/* The least time of its next run, or 0 for brief repetitions. */
static double length_of(const timed_row *r, bool is_long) {
    return is_long ? r->long_ns : is_sociable(r, false) ? JOINT_NS : 0;
}

/* A process has one length for all of its rows. They share the blame for its time, so a costly one
 * must stand alone. */
static bool may_join(const turns *t, const batch *b, const timed_row *r) {
    if (!b->count)
        return true;
    if (b->count == LARGEST_BATCH || is_sociable(r, b->plan.is_long) != is_sociable_batch(b))
        return false;
    const double length = length_of(r, b->plan.is_long);
    if (length)
        return length <= 2 * length_of(b->rows[0], b->plan.is_long) &&
               (double)b->count * length < t->start_up_ns;
    double ns = r->pace.repetition_ns;
    for (size_t i = 0; i < b->count; i++)
        ns += b->rows[i]->pace.repetition_ns;
    return b->count < brief_batch_size(t) && ns < fmax(3 * t->start_up_ns, COSTLY_NS);
}

/* A round that was cut short is played again, and what it taught is forgotten. */
static bool play_briefly_apart(turns *t, batch *b) {
    b->is_joint = b->is_cut_short = false;
    b->plan = (run_plan){.repetitions = affordable_repetitions(t, b)};
    if (!play_apart(t, b))
        return false;
    if (!b->is_cut_short)
        return true;
    for (size_t i = 0; i < b->count; i++)
        b->rows[i]->pace.call_ns = 0;
    b->plan = (run_plan){.repetitions = 1, .is_patient = true};
    return play_apart(t, b);
}

/* Batches that wait for a joint round, one for each lane. */
typedef struct {
    batch batches[MOST_LANES];
    size_t count;
} wave;

/* Two kinds of round get one more try. A first long one that fell short of its calls may have
 * missed a burst. And where Google Benchmark gave one side a pass more, the sides met different
 * noise; that favours neither. */
static bool deserves_second_try(const batch *b) {
    const bool fell_short =
        b->seen[0]->is_first && b->rows[b->count - 1]->long_ns > b->plan.least_ns;
    return !b->is_on_second_try && (b->plan.is_long ? fell_short : b->is_uneven);
}

/* Those that get a second try stay in it. */
static bool play_wave(turns *t, wave *w) {
    batch *sociable[MOST_LANES];
    size_t joint = 0, kept = 0;
    FOR_EACH (batch, b, w->batches, w->count) {
        b->plan.least_ns = length_of(b->rows[b->count - 1], b->plan.is_long);
        b->plan.repetitions = 1;
        b->is_joint = b->is_uneven = false;
        if (is_sociable_batch(b))
            sociable[joint++] = b;
    }
    if (joint && !play_jointly(t, sociable, joint))
        return false;
    FOR_EACH (batch, b, w->batches, w->count) {
        if (!b->is_joint && !(b->plan.is_long ? play_apart(t, b) : play_briefly_apart(t, b)))
            return false;
        if (deserves_second_try(b)) {
            b->is_on_second_try = true;
            w->batches[kept++] = *b;
        }
    }
    w->count = kept;
    return true;
}

static bool drain(turns *t, wave *w, size_t most_left) {
    while (w->count > most_left)
        if (!play_wave(t, w))
            return false;
    return true;
}

static bool play(turns *t, const batch *b) {
    wave alone = {.count = 1};
    alone.batches[0] = *b;
    return drain(t, &alone, 0);
}

static bool submit(turns *t, wave *w, const batch *b) {
    if (!is_sociable_batch(b))
        return play(t, b);
    w->batches[w->count++] = *b;
    return drain(t, w, t->lanes - 1);
}

timed_row *row_of(const turns *t, const observation *seen, bool is_long) {
    return is_long ? t->long_rows[seen->row] : &t->rows[seen->row];
}

static bool play_all(turns *t, observation *seen, size_t count, bool is_long, bool sociable_only) {
    wave w = {.count = 0};
    batch b = {.plan.is_long = is_long};
    for (size_t i = 0; i < count; i++) {
        timed_row *r = row_of(t, &seen[i], is_long);
        if (sociable_only && !is_sociable(r, is_long))
            continue;
        if (!may_join(t, &b, r)) {
            if (!submit(t, &w, &b))
                return false;
            b.count = 0;
        }
        b.rows[b.count] = r;
        b.seen[b.count++] = &seen[i];
    }
    return (!b.count || submit(t, &w, &b)) && drain(t, &w, 0);
}

bool play_rows(turns *t, observation *seen, size_t count, bool is_long) {
    return play_all(t, seen, count, is_long, false);
}

bool play_sociable_rows(turns *t, observation *seen, size_t count) {
    return play_all(t, seen, count, false, true);
}

bool play_row_apart(turns *t, observation *seen) {
    return play_briefly_apart(t, &(batch){{row_of(t, seen, false)}, {seen}, .count = 1});
}

bool probe(turns *t, timed_row *r, double length) {
    SCOPED char *filter = program_filter(&r->pair.base->name, 1);
    const run_plan plan = {
        .filter = filter, .repetitions = 1, .least_ns = length, .is_long = true, .cpu = -1};
    const double start = shim_now();
    program_outcome ran;
    const bool ok = program_run(t->programs[HEAD], plan, &ran);
    r->pace.stretch = stretch_of(length, fmax(shim_now() - start - t->start_up_ns, 1));
    result_file_free(&ran.results);
    return ok;
}
