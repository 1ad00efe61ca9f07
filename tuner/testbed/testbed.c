#include "tuner/testbed/testbed.h"

#include "measure/examine.h"
#include "measure/machine/machine.h"
#include "measure/race.h"
#include "measure/shim.h"
#include "support/list.h"
#include "tuner/backends/device.h"
#include "tuner/testbed/awkward.h"
#include "tuner/testbed/problem.h"

#define SAMPLE_NS 100e3
#define TRUSTED_GUESS_NS 50e3 /* a shorter first call says little, as it runs cold */

/* The default gets long to answer. Others then get many times what it took. */
#define FIRST_PATIENCE 60.0
#define LEAST_PATIENCE 0.5
enum { PATIENT_CALLS = 100, PATIENT_SETUPS = 5, USUAL_ROUNDS = 32 };

/* What the measuring process is to do. */
typedef struct {
    enum { CHECK, RACE, SAMPLE } task;
    uint64_t harness_key, keys[MAX_ENTRANTS];
    double ns[MAX_ENTRANTS];
    elt_shape shape;
    placement where;
    bool on_gpu;
    double effort;
    size_t rounds;
} order;

/* ---- In the measuring process ---- */

/* The engine knows an entrant by the address of its slot, which both processes agree on. */
static struct slot {
    uint64_t key;
    elt_function function;
    double ns;
} slots[MAX_ENTRANTS], reference_slot;

static callee callee_of(const void *slot) {
    return (callee){((const struct slot *)slot)->function, slot};
}

/* Problems that are timed stay, as far as memory allows. Of the others only the last does. */
static problem *problem_for(const order *o) {
    static struct kept_problem {
        problem *problem;
        elt_shape shape;
        placement where;
    } kept[MAX_SHAPES + 1];
    static const harness *loaded;
    struct kept_problem *const spare = &kept[MAX_SHAPES], *place = spare;
    double bytes = 0;
    for (struct kept_problem *k = kept; k <= spare; k++) {
        if (k->problem && k->where == o->where && elt_same_shape(&k->shape, &o->shape))
            return k->problem;
        bytes += k->problem ? (double)problem_bytes(k->problem) : 0;
        place = k->problem || k == spare ? place : k;
    }
    const double memory =
        o->on_gpu ? fmin(this_machine()->memory_bytes, (double)chosen_gpu()->memory_bytes)
                  : this_machine()->memory_bytes;
    place = o->where == PLACED_BY_MALLOC && bytes < memory / 8 ? place : spare;
    problem_destroy(place->problem);
    loaded = loaded ? loaded : load_built(o->harness_key, HARNESS_SYMBOL, &reference_slot);
    *place = (struct kept_problem){
        problem_create(loaded, &reference_slot, &o->shape, o->where, o->on_gpu), o->shape,
        o->where};
    return place->problem;
}

static void check(candidate_list list, const void *context) {
    const order *o = context;
    start_running_kernels();
    problem *p = problem_for(o);
    for (size_t i = 0; i < list.count; i++) {
        struct slot *s = (struct slot *)list.candidates[i];
        const uint64_t key = o->keys[s - slots];
        if (s->key != key)
            *s = (struct slot){key, *(const elt_function *)load_built(key, ELT_VARIANT_SYMBOL, s),
                               0};
        SCOPED char *fault = NULL;
        s->ns = o->task == CHECK ? problem_check(p, callee_of(s), &fault) : o->ns[s - slots];
        list.verdicts[i] = (verdict){.passed = !fault};
        if (fault)
            snprintf(list.verdicts[i].failure, FAILURE_TEXT_SIZE, "it %s", fault);
    }
    isolation_watch(NULL);
}

static double run_timed(const trial *t, size_t calls) {
    return problem_time((problem *)t->problem, callee_of(t->candidate), calls);
}

/* The thread is not pinned, as a kernel may start threads of its own. */
static void sample(trial *trials, size_t count, size_t rounds, double *ns) {
    sample_trials(&(runner){SAMPLE_NS, .run_timed = run_timed}, trials, count, rounds, ns);
}

/* The results are packed: they are those of the entrants that have passed. */
static void work(candidate_list list, const void *context, void *job) {
    const order *o = context;
    double *ns = job;
    trial trials[MAX_ENTRANTS];
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        if (list.verdicts[i].passed) {
            ns[count] = slots[i].ns;
            trials[count++] =
                (trial){&slots[i], problem_for(o), .threads = 1,
                        .guessed_ns = slots[i].ns > TRUSTED_GUESS_NS ? slots[i].ns : 0};
        }
    if (o->task == RACE)
        race(sample, trials, set_first(count), o->effort, ns);
    else if (o->task == SAMPLE)
        sample(trials, count, o->rounds, ns);
}

/* ---- Giving orders ---- */

static bool takes_part(const entrant *e) { return e->verdict.passed && !e->sits_out; }

static void note_failure(testbed *t, const order *o, const isolation_failure *failure) {
    t->is_kernels_fault = failure->culprit != NULL;
    const char *who = !failure->culprit      ? ""
                      : t->kernel->reference ? "the reference fails: "
                                             : "the default fails: ";
    snprintf(t->failure, sizeof t->failure, "at %s, %s%s", name_shape(&o->shape).text, who,
             failure->reason);
}

/* Every order has the same size, so that the kept process has room for it. */
static isolation_end give_order(testbed *t, order o, entrant *entrants, size_t count,
                                double *samples) {
    const void *candidates[MAX_ENTRANTS];
    verdict verdicts[MAX_ENTRANTS] = {{0}};
    o.harness_key = t->builder.harness_key;
    o.on_gpu = t->kernel->device == ELT_DEVICE_CUDA;
    for (size_t i = 0; i < MAX_ENTRANTS; i++) {
        candidates[i] = &slots[i];
        verdicts[i].passed = i < count && takes_part(&entrants[i]);
        o.keys[i] = i < count ? entrants[i].key : 0;
        o.ns[i] = i < count ? entrants[i].ns : 0;
    }
    const size_t bytes =
        MAX_ENTRANTS * (o.rounds > USUAL_ROUNDS ? o.rounds : USUAL_ROUNDS) * sizeof(double);
    SCOPED double *ns = allocate(bytes, 1);
    const examination how = {check, work, NULL, &o, ns, sizeof o, bytes, .on_threads = false};
    isolation_failure failure = {0};
    const isolation_end end =
        examine((candidate_list){MAX_ENTRANTS, candidates, verdicts}, &how, t->limits, &failure);
    size_t passed = 0;
    for (size_t i = 0; i < count; i++) {
        entrant *e = &entrants[i];
        if (takes_part(e) && !verdicts[i].passed) {
            e->verdict.passed = false;
            snprintf(e->verdict.failure, FAILURE_TEXT_SIZE, "at %s, %.400s",
                     name_shape(&o.shape).text, verdicts[i].failure);
        } else if (takes_part(e) && samples) {
            memcpy(samples + i * o.rounds, ns + passed++ * o.rounds, o.rounds * sizeof *ns);
        } else if (takes_part(e)) {
            e->ns = ns[passed++];
        }
    }
    if (end == ISOLATION_FAILED && passed > 0)
        note_failure(t, &o, &failure);
    return end == ISOLATION_FAILED && passed == 0 ? ISOLATION_DONE : end;
}

isolation_end testbed_check(testbed *t, const elt_shape *shape, placement where, entrant *entrants,
                            size_t count) {
    return give_order(t, (order){CHECK, .shape = *shape, .where = where}, entrants, count, NULL);
}

isolation_end testbed_race(testbed *t, const elt_shape *shape, double effort, entrant *entrants,
                           size_t count) {
    return give_order(t, (order){RACE, .shape = *shape, .effort = effort}, entrants, count, NULL);
}

isolation_end testbed_sample(testbed *t, const elt_shape *shape, size_t rounds, entrant *entrants,
                             size_t count, double *ns) {
    return give_order(t, (order){SAMPLE, .shape = *shape, .rounds = rounds}, entrants, count, ns);
}

isolation_end testbed_check_thoroughly(testbed *t, const elt_shape *shape, entrant *entrants,
                                       size_t count) {
    isolation_end end = ISOLATION_DONE;
    for (int where = PLACEMENTS; end == ISOLATION_DONE && where-- > 0;)
        end = testbed_check(t, shape, (placement)where, entrants, count);
    return end;
}

isolation_end testbed_check_awkward(testbed *t, const elt_shape *shape, entrant *entrants,
                                    size_t count) {
    const shape_list awkward = awkward_shapes(shape);
    isolation_end end = ISOLATION_DONE;
    for (size_t i = 0; end == ISOLATION_DONE && i < awkward.count; i++)
        end = testbed_check(t, &awkward.at[i], PLACED_AT_END, entrants, count);
    for (entrant *e = entrants; end == ISOLATION_FAILED && e < entrants + count; e++)
        if (takes_part(e)) {
            e->verdict.passed = false;
            snprintf(e->verdict.failure, FAILURE_TEXT_SIZE, "%.500s", t->failure);
        }
    return end == ISOLATION_FAILED ? ISOLATION_DONE : end;
}

/* ---- Starting ---- */

const char *kernel_device(const kernel_description *kernel) {
    const bool on_gpu = kernel->device == ELT_DEVICE_CUDA;
    if (chosen_device().kind != ELT_DEVICE_CPU && chosen_device().kind != kernel->device)
        exit(cli_error("--device does not suit %s, which is for %s", kernel->name,
                       on_gpu ? "cuda" : "the CPU"));
    if (on_gpu && chosen_device().kind == ELT_DEVICE_CPU && !parse_device("--device", "cuda", NULL))
        exit(EXIT_USAGE);
    return on_gpu ? chosen_target_name() : "cpu";
}

exit_code testbed_give_up(const testbed *t, isolation_end end) {
    if (end == ISOLATION_STOPPED) {
        cli_error("%s: %s", t->kernel->name,
                  isolation_caught_signal() ? "interrupted"
                                            : "the budget ran out: give a longer --budget");
        return EXIT_INCONCLUSIVE;
    }
    if (*t->failure)
        cli_error("%s: %s", t->kernel->name, t->failure);
    if (t->is_kernels_fault)
        cli_error(
            "check the harness's counts; if arrays must be aligned, it needs elt_trial_align");
    return t->is_kernels_fault ? EXIT_FINDING : EXIT_USAGE;
}

exit_code testbed_open(testbed *t, const kernel_description *kernel, isolation_limits limits) {
    *t = (testbed){.kernel = kernel, .limits = limits, .has_own_patience = limits.patience == 0};
    snprintf(t->device, sizeof t->device, "%s", kernel_device(kernel));
    t->limits.patience = t->has_own_patience ? FIRST_PATIENCE : limits.patience;
    isolation_keep_child(true);
    isolation_renew_child();
    start_sampling();
    const isolation_end end = builder_open(&t->builder, kernel, limits.deadline);
    return end == ISOLATION_DONE ? EXIT_FINE : testbed_give_up(t, end);
}

void testbed_close(testbed *t) {
    isolation_renew_child();
    builder_close(&t->builder);
}

exit_code testbed_try_default(testbed *t, const shape_list *shapes, shape_cost *costs) {
    entrant usual = t->builder.by_default;
    isolation_end end = check_coverage(&t->builder, &usual, 1, t->limits.deadline);
    if (end == ISOLATION_DONE && !usual.verdict.passed)
        return cli_error("%s: %s", t->kernel->name, usual.verdict.failure);
    size_t cheapest = 0;
    double patience = LEAST_PATIENCE;
    for (size_t i = 0; end == ISOLATION_DONE && i < shapes->count; i++) {
        const double start = shim_now();
        end = testbed_check(t, &shapes->at[i], PLACED_BY_MALLOC, &usual, 1);
        costs[i] = (shape_cost){usual.ns, shim_now() - start};
        cheapest = costs[i].setup_ns < costs[cheapest].setup_ns ? i : cheapest;
        patience = fmax(patience,
                        1e-9 * fmax(PATIENT_CALLS * usual.ns, PATIENT_SETUPS * costs[i].setup_ns));
    }
    if (end == ISOLATION_DONE)
        end = testbed_check_thoroughly(t, &shapes->at[cheapest], &usual, 1);
    if (t->has_own_patience)
        t->limits.patience = patience;
    if (end == ISOLATION_DONE && usual.verdict.passed)
        return EXIT_FINE;
    if (end != ISOLATION_DONE)
        return testbed_give_up(t, end);
    cli_error("%s: the default fails: %s", t->kernel->name, usual.verdict.failure);
    return EXIT_FINDING;
}
