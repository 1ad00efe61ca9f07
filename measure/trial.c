#include "measure/trial.h"

#include "measure/isolate.h"
#include "measure/machine/machine.h"
#include "measure/sampling.h"
#include "support/memory.h"

typedef struct {
    const runner *runner;
    trial *trial;
} turn;

static void run(void *state, size_t calls) {
    const turn *t = state;
    t->runner->run(t->trial, calls);
}

static double run_timed(void *state, size_t calls) {
    const turn *t = state;
    return t->runner->run_timed(t->trial, calls);
}

static void prepare(void *state) {
    const turn *t = state;
    const double start = shim_now();
    isolation_watch(t->trial->candidate);
    if (t->runner->warm_up)
        t->runner->warm_up(t->trial);
    while (t->trial->cold && shim_now() - start < COLD_PAUSE_NS)
        continue;
}

static shim_job calibrated_job(turn *state) {
    const runner *r = state->runner;
    trial *t = state->trial;
    if (t->cold)
        t->iterations = 1;
    else if (t->iterations == 0 && t->guessed_ns > 0)
        t->iterations = (size_t)ceil(r->sample_ns / t->guessed_ns);
    shim_job job = {.run = run,
                    .run_timed = r->run_timed ? run_timed : NULL,
                    .state = state,
                    .iterations = t->iterations,
                    .one_thread = r->run && t->threads == 1 && !t->cold};
    isolation_watch(t->candidate);
    if (job.iterations == 0)
        sampling_calibrate(&job, r->sample_ns);
    t->iterations = job.iterations;
    job.prepare = prepare;
    return job;
}

static void pin(bool wanted) {
    static bool pinned;
    if (pinned != wanted)
        machine_pin(this_machine(), pinned = wanted);
}

static void do_nothing(void *state, size_t calls) { (void)state, (void)calls; }

void start_sampling(void) {
    static bool started;
    if (!started)
        sampling_calibrate(&(shim_job){.run = do_nothing}, 1);
    started = true;
}

void sample_trials(const runner *r, trial *trials, size_t count, size_t rounds, double *ns) {
    static random_source shuffler;
    start_sampling(); /* or it would count against the first candidate's patience */
    bool alone = r->run != NULL;
    for (size_t i = 0; i < count; i++)
        alone &= trials[i].threads <= 1;
    pin(alone); /* the pool's threads inherit our affinity */

    SCOPED turn *turns = allocate(count, sizeof *turns);
    SCOPED shim_job *jobs = allocate(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        turns[i] = (turn){r, &trials[i]};
        jobs[i] = calibrated_job(&turns[i]);
    }
    sampling_interleave(jobs, count, rounds, &shuffler, ns);
    isolation_watch(NULL);
}
