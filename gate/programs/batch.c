#include "gate/programs/batch.h"

#include <math.h>
#include <sched.h>

#include "gate/programs/originals.h"
#include "measure/machine/machine.h"
#include "measure/shim.h"
#include "support/list.h"
#include "support/memory.h"

#define LANES_ON_TRIAL_NS 1e9
#define UNEVEN 1.25 /* a ratio of CPU times */

/* ---- What a side gave ---- */

static void learn_pace(timed_row *r, const benchmark_result *found, double repetition_ns) {
    pace *p = &r->pace;
    p->repetition_ns = p->call_ns ? fmin(p->repetition_ns, repetition_ns) : repetition_ns;
    p->call_ns = fmin(p->call_ns ? p->call_ns : INFINITY, governing_time(found));
    p->calls = found->calls;
}

static void learn_joint_pace(timed_row *r, const benchmark_result *found, double lasted_ns) {
    pace *p = &r->pace;
    p->call_ns = found->cpu_ns;
    p->calls = found->calls;
    p->stretch = stretch_of(fmax(p->calls * p->call_ns / AIM, JOINT_NS), lasted_ns);
}

static void take_in(const turns *t, batch *b, size_t side, const program_outcome *ran,
                    double lasted_ns) {
    const bool is_brief = !b->plan.least_ns;
    const double each_ns =
        fmax(1, (lasted_ns - t->start_up_ns) / (double)(b->plan.repetitions * b->count));
    for (size_t i = 0; i < b->count; i++) {
        timed_row *r = b->rows[i];
        const benchmark_result found = find_again(r, &ran->results);
        b->ns[i][side] = NAN;
        r->only_computes &= found.ns.count && only_computed(&found, ran->took);
        if (!found.ns.count)
            continue;
        const double own_ns = time_without_waiting(&found, ran->took);
        b->ns[i][side] = is_brief      ? fmin(found.least_ns, own_ns)
                         : b->is_joint ? found.cpu_ns
                                       : own_ns;
        b->is_cut_short |= is_brief && was_cut_short(&found, ran->took);
        if (side == HEAD && b->plan.is_long) {
            r->long_calls = b->seen[i]->is_first ? found.calls : fmin(r->long_calls, found.calls);
            r->long_ns = corrected_length(r->long_ns, found.calls);
        } else if (side == HEAD) {
            (is_brief ? learn_pace : learn_joint_pace)(r, &found, each_ns);
        }
    }
}

/* ---- Rounds ---- */

/* Rows may share copies, but no row meets the same ones twice. */
static void expire_used_copies(turns *t, batch *const *batches, size_t count) {
    bool is_used = false;
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < batches[k]->count; i++)
            is_used |= batches[k]->rows[i]->generation == t->generation;
    t->generation += is_used;
    if (is_used)
        copies_expire(t->copies);
}

typedef struct {
    size_t count, order[SIDE_COUNT]; /* the arrays below are in that order too */
    const program **programs;
    run_plan *plans;
    program_outcome *ran;
} lineup;

/* What runs in one round, of one batch or of several. */
typedef struct {
    const program *programs[MOST_SPAWNED];
    run_plan plans[MOST_SPAWNED];
    program_outcome ran[MOST_SPAWNED];
    size_t count;
    lineup lineups[MOST_LANES];
} field;

/* All sides start on one CPU: those of a virtual machine can differ in speed by half. Call
 * dismiss afterwards, even if it fails. */
static bool line_up(turns *t, batch *b, int cpu, field *f, lineup *l) {
    *l = (lineup){CONTROL,
                  {BASE, HEAD, CONTROL},
                  &f->programs[f->count],
                  &f->plans[f->count],
                  &f->ran[f->count]};
    const char *names[LARGEST_BATCH];
    for (size_t i = 0; i < b->count; i++) {
        names[i] = b->rows[i]->pair.base->name;
        b->rows[i]->only_computes = true;
        b->rows[i]->generation = t->generation;
        b->ns[i][CONTROL] = 0;
        l->count = b->seen[i]->wants_control ? SIDE_COUNT : l->count;
    }
    f->count += l->count;
    b->plan.filter = program_filter(names, b->count);
    b->plan.cpu = cpu;
    random_shuffle(&t->random, l->order, l->count);
    for (size_t i = 0; i < l->count; i++) {
        run_plan *plan = &l->plans[i];
        *plan = b->plan;
        plan->padding = random_bits(&t->random);
        l->programs[i] = t->programs[l->order[i] == HEAD];
        if (!(plan->path = copies_locate(t->copies, l->order[i], &t->random, &plan->library_path)))
            return false;
    }
    return true;
}

static void dismiss(batch *b, lineup *l) {
    for (size_t i = 0; i < l->count; i++) {
        free(l->plans[i].path);
        free(l->plans[i].library_path);
        result_file_free(&l->ran[i].results);
    }
    free(b->plan.filter);
}

static void report(const batch *b, const lineup *l, double lasted_ns) {
    for (size_t i = 0; i < b->count; i++) {
        const double *ns = b->ns[i];
        observation *seen = b->seen[i];
        seen->is_joint = b->is_joint;
        seen->base_ns = ns[BASE];
        seen->head = b->rows[i]->is_lost || lacks_time(ns) ? NAN : log(ns[HEAD] / ns[BASE]);
        seen->control = l->count > CONTROL ? log(ns[CONTROL] / ns[BASE]) : NAN;
        seen->cost_ns = lasted_ns / (double)b->count;
    }
}

bool play_apart(turns *t, batch *b) {
    const double start = shim_now();
    field f = {0};
    lineup *l = f.lineups;
    expire_used_copies(t, &b, 1);
    bool ok = line_up(t, b, sched_getcpu(), &f, l);
    for (size_t i = 0; ok && i < l->count; i++) {
        const double begun = shim_now();
        if ((ok = program_run(l->programs[i], l->plans[i], &l->ran[i])))
            take_in(t, b, l->order[i], &l->ran[i], shim_now() - begun);
    }
    if ((ok = ok && consult_originals(t, b)))
        report(b, l, shim_now() - start);
    dismiss(b, l);
    return ok;
}

/* A benchmark may fix its own length, and then be over within one slice. */
static bool is_sound(const batch *b, size_t i) {
    const pace p = b->rows[i]->pace;
    return !lacks_time(b->ns[i]) && (b->plan.is_long || p.calls * p.call_ns > JOINT_NS / 2);
}

static void take_in_jointly(const turns *t, batch *b, const lineup *l) {
    bool are_alike = b->is_joint = true;
    FOR_EACH (const program_outcome, ran, l->ran, l->count) {
        take_in(t, b, l->order[ran - l->ran], ran, ran->took.running_ns);
        FOR_EACH (const program_outcome, other, l->ran, l->count) {
            b->is_uneven |= ran->took.running_ns > UNEVEN * other->took.running_ns;
            are_alike &= are_alike_in_company(ran->took, other->took);
        }
    }
    for (size_t i = 0; i < b->count; i++) {
        timed_row *r = b->rows[i];
        r->strikes += is_sound(b, i) ? !(r->only_computes && are_alike) : STRIKES_OUT;
        r->only_computes = true;
        b->is_joint &= is_sound(b, i) && are_alike;
    }
}

/* The brief round that takes a failed one's place would not get as far as its crash or error. And
 * one that does not recur may still be HEAD's own. */
static bool follow_up_failure(const turns *t, const batch *b, const lineup *l) {
    bool was_barred = false;
    FOR_EACH (const program_outcome, ran, l->ran, l->count)
        was_barred |= ran->was_barred;
    for (size_t i = 0; !was_barred && i < b->count; i++)
        b->rows[i]->has_faltered |= isnan(b->ns[i][HEAD]) && !isnan(b->ns[i][BASE]);
    return b->is_joint || b->plan.is_long || was_barred || seek_fault_in_originals(t, b);
}

static double cpu_time(const lineup *l) {
    double ns = 0;
    for (size_t i = 0; i < l->count; i++)
        ns += l->ran[i].took.running_ns;
    return ns;
}

/* All lanes wait for the slowest, so where other programs hold a core, one lane may be quicker. */
static void weigh_lanes(turns *t, double cpu_ns, double real_ns) {
    t->joint_cpu_ns += cpu_ns;
    t->joint_real_ns += real_ns;
    if (t->joint_real_ns > fmax(t->joint_cpu_ns, LANES_ON_TRIAL_NS))
        t->lanes = 1;
}

/* Each batch is charged what it would have taken alone. */
bool play_jointly(turns *t, batch *const *batches, size_t count) {
    const double start = shim_now();
    int cpus[MOST_LANES] = {0};
    field f = {0};
    bool is_ready = machine_spread(this_machine(), sched_getcpu(), cpus, count) == count;
    expire_used_copies(t, batches, count);
    for (size_t k = 0; k < count; k++)
        is_ready &= line_up(t, batches[k], cpus[k], &f, &f.lineups[k]);
    if (is_ready)
        program_run_together(f.programs, f.plans, f.count, f.ran);
    const double lasted_ns = shim_now() - start;
    double longest_ns = 1, all_ns = 0;
    FOR_EACH (const lineup, l, f.lineups, count) {
        longest_ns = fmax(longest_ns, cpu_time(l));
        all_ns += cpu_time(l);
    }
    if (count == t->lanes)
        weigh_lanes(t, all_ns, lasted_ns);
    bool ok = true;
    for (size_t k = 0; k < count; k++) {
        lineup *l = &f.lineups[k];
        take_in_jointly(t, batches[k], l);
        ok = ok && (!is_ready || follow_up_failure(t, batches[k], l));
        if (batches[k]->is_joint)
            report(batches[k], l, lasted_ns * cpu_time(l) / longest_ns);
        dismiss(batches[k], l);
    }
    return ok;
}
